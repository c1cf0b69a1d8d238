package dev.millrace.planner.view;

import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.Refresh;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An aggregation of inner joins, in the form in which it can follow writes. {@code SELECT shop, AVG(amount) FROM sale
 * GROUP BY shop} gets three more columns: the number of rows, which tells when a group vanishes, and the sum and the count
 * of the amounts. Its rows get one fixed order, so they are the same whether they were computed or have followed writes.
 *
 * @param definition computes all rows
 * @param columns the view's own, and then the added ones
 */
record IncrementalView(Plan definition, List<Symbol> columns, Refresh.Incremental refresh) {
    /** Each table's changes get a plan that joins all others. */
    private static final int MAX_TABLES = 12;

    /**
     * @param plan without CTEs
     * @throws UnsupportedQueryException with the reason why the plan cannot follow writes
     */
    static IncrementalView of(Plan plan, List<Symbol> columns, Host host, SymbolAllocator symbols) {
        List<Scalar> shown = List.copyOf(columns);
        List<Ordering> orderings = List.of();
        Plan top = plan;
        while (top instanceof ProjectNode || top instanceof SortNode) {
            if (top instanceof ProjectNode project) {
                Map<Symbol, Scalar> values = project.assignments();
                shown = Lists.map(shown, value -> Scalars.substitute(value, values));
                orderings = Lists.map(orderings, ordering -> ordering.over(values));
            } else {
                orderings = Lists.concat(orderings, Lists.map(((SortNode) top).keys(), Ordering::of));
            }
            top = top.inputs().get(0);
        }
        if (!(top instanceof AggregateNode aggregate)) {
            throw new UnsupportedQueryException("it does not aggregate");
        }
        orderings = Lists.concat(orderings, Lists.map(SortKey.ascending(aggregate.keys()), Ordering::of));
        return new Builder(aggregate, host, symbols).build(columns, shown, orderings);
    }

    /** A sort key that may be computed. */
    private record Ordering(Scalar value, boolean descending, boolean nullsFirst) {
        static Ordering of(SortKey key) {
            return new Ordering(key.symbol(), key.descending(), key.nullsFirst());
        }

        Ordering over(Map<Symbol, Scalar> values) {
            return new Ordering(Scalars.substitute(value, values), descending, nullsFirst);
        }
    }

    private static final class Builder {
        private final AggregateNode aggregate;
        private final JoinBlock block;
        private final SymbolAllocator symbols;
        private final Measures measures;

        /** Each of the view's aggregates, over the measures. */
        private final Map<Symbol, Scalar> results = new HashMap<>();

        /** The kept columns, over the keys and the measures. */
        private final Map<Symbol, Scalar> kept = new LinkedHashMap<>();

        Builder(AggregateNode aggregate, Host host, SymbolAllocator symbols) {
            this.aggregate = aggregate;
            this.block = JoinBlock.of(aggregate.input());
            this.symbols = symbols;
            this.measures = new Measures(new Scales(host), symbols);
            if (block.scans().size() != block.inputs().size()
                    || !Plans.freeSymbols(aggregate).isEmpty()) {
                throw new UnsupportedQueryException("it aggregates more than tables and inner joins");
            }
            if (block.inputs().size() > MAX_TABLES) {
                throw new UnsupportedQueryException("it joins more than " + MAX_TABLES + " tables");
            }
            aggregate.keys().forEach(key -> measures.requireUniform(block.valueOf(key), block));
            aggregate.calls().forEach(call -> results.put(call.output(), measures.valueOf(call, block)));
        }

        IncrementalView build(List<Symbol> columns, List<Scalar> shown, List<Ordering> orderings) {
            kept.putAll(Lists.zip(columns, Lists.map(shown, value -> Scalars.substitute(value, results))));
            List<Symbol> keys = aggregate.keys();
            List<AggregateCall> calls = Lists.map(measures.all(), Refresh.Measure::call);
            List<Symbol> state = Lists.concat(keys, Lists.map(calls, AggregateCall::output));
            state.forEach(this::column);
            List<SortKey> order = keys.isEmpty() ? List.of() : order(orderings);

            Map<Symbol, Scalar> values = Lists.zip(keys, Lists.map(keys, block::valueOf));
            values.putAll(measures.arguments());
            List<ScanNode> scans = prunedScans(values.values());
            Plan joined = JoinBlock.join(List.copyOf(scans), block.conjuncts());
            ValuesNode changedGroups = ValuesNode.empty(state);
            return new IncrementalView(
                    SortNode.of(computed(ProjectNode.of(joined, values), calls), order),
                    List.copyOf(kept.keySet()),
                    new Refresh.Incremental(
                            new DeltaJoins(scans, block.conjuncts(), symbols).inputs(values, keys, calls),
                            keys,
                            measures.all(),
                            changedGroups,
                            ProjectNode.of(changedGroups, kept),
                            order));
        }

        /** H2 may be the one to run the definition, so that has its averages as they were written. */
        private Plan computed(Plan rows, List<AggregateCall> calls) {
            Map<Scalar, AggregateCall> averages = measures.averages();
            Map<Symbol, Scalar> columns = new LinkedHashMap<>(kept);
            columns.replaceAll((column, value) -> Scalars.rewrite(value, part -> {
                AggregateCall average = averages.get(part);
                return average == null ? part : average.output();
            }));
            return ProjectNode.of(
                    new AggregateNode(rows, aggregate.keys(), Lists.concat(calls, averages.values())), columns);
        }

        private List<SortKey> order(List<Ordering> orderings) {
            return SortKey.withoutRepeats(Lists.map(
                    orderings,
                    ordering -> new SortKey(
                            column(Scalars.substitute(ordering.value(), results)),
                            ordering.descending(),
                            ordering.nullsFirst())));
        }

        /** The first kept column with the value, which is added if there is none. */
        private Symbol column(Scalar value) {
            for (Map.Entry<Symbol, Scalar> column : kept.entrySet()) {
                if (column.getValue().equals(value)) {
                    return column.getKey();
                }
            }
            Symbol added = value instanceof Symbol symbol ? symbol : symbols.create("SORT", value.type());
            kept.put(added, value);
            return added;
        }

        private List<ScanNode> prunedScans(Collection<Scalar> values) {
            Set<Symbol> read = Scalars.symbols(Lists.concat(values, block.conjuncts()));
            // The content of a deleted row's large object is gone.
            if (read.stream().anyMatch(column -> column.type().isLargeObject())) {
                throw new UnsupportedQueryException("it reads a large object");
            }
            return Lists.map(block.scans(), scan -> scan.withOutputs(Lists.filter(scan.outputs(), read::contains)));
        }
    }
}
