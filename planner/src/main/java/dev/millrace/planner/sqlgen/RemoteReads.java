package dev.millrace.planner.sqlgen;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Adapts a physical plan to a remote database. Each scan becomes a query that takes over what it can of the filter and
 * the limit above it, and sends only the columns that are still needed, in row-key order.
 */
public final class RemoteReads {
    private static final String ROW_KEY = "_ROWID_";

    private final QueryPlan plan;
    private final Set<Symbol> needed = new HashSet<>();
    private final List<SingleStatement.Read> reads = new ArrayList<>();

    /** The conjuncts of a filter on a scan, by who tests them. */
    public record Division(ScanNode scan, List<Scalar> onServer, List<Scalar> inEngine) {
        /** Nothing unless the plan is a scan, or a filter on one. */
        public static Optional<Division> of(Plan plan) {
            if (plan instanceof ScanNode scan) {
                return Optional.of(new Division(scan, List.of(), List.of()));
            }
            if (!(plan instanceof FilterNode filter && filter.input() instanceof ScanNode scan)) {
                return Optional.empty();
            }
            List<Scalar> onServer = Lists.filter(
                    filter.conjuncts(),
                    conjunct -> SqlGenerator.generate(new FilterNode(scan, conjunct))
                            .isPresent());
            return Optional.of(
                    new Division(scan, onServer, Lists.filter(filter.conjuncts(), test -> !onServer.contains(test))));
        }

        /** What the server computes. */
        public Plan source() {
            return FilterNode.of(scan, onServer);
        }
    }

    public RemoteReads(QueryPlan physical) {
        needed.addAll(physical.columns());
        collectNeeded(physical.root());
        plan = physical.withRoot(rewrite(physical.root(), Optional.empty()));
    }

    /** The plan, whose only reads are {@link H2QueryNode}s. */
    public QueryPlan plan() {
        return plan;
    }

    /** The one statement that answers them all. */
    public SingleStatement statement() {
        return SingleStatement.of(reads);
    }

    private void collectNeeded(Plan node) {
        List<Scalar> read = Division.of(node).map(Division::inEngine).orElseGet(node::expressions);
        needed.addAll(Scalars.symbols(read));
        if (node instanceof CteScanNode scan) {
            needed.addAll(scan.columns());
        }
        node.inputs().forEach(this::collectNeeded);
    }

    /** @param bound cuts the node's rows down to those that the operators above would keep */
    private Plan rewrite(Plan node, Optional<Bound> bound) {
        Optional<Division> division = Division.of(node);
        if (division.isPresent()) {
            return read(division.get(), bound);
        }
        if (node instanceof H2QueryNode query) {
            reads.add(new SingleStatement.Read(query, generator -> generator.block(query.source())));
            return query;
        }
        Optional<Bound> below = boundBelow(node, bound);
        return Plans.mapInputs(node, input -> rewrite(input, below));
    }

    private static Optional<Bound> boundBelow(Plan node, Optional<Bound> above) {
        if (node instanceof LimitNode limit && limit.ties().isEmpty() && limit.end() != LimitNode.ALL) {
            return Optional.of(new Bound(List.of(), limit.end()));
        }
        if (node instanceof TopNNode top) {
            return Optional.of(new Bound(top.keys(), top.count()));
        }
        return node instanceof ExchangeNode || node instanceof ProjectNode ? above : Optional.empty();
    }

    private Plan read(Division division, Optional<Bound> bound) {
        ScanNode scan = division.scan();
        Plan rows = bound.filter(first ->
                        division.inEngine().isEmpty() && scan.outputs().containsAll(SortKey.symbols(first.order())))
                .map(first -> first.over(division.source()))
                .orElseGet(division::source);
        List<Symbol> outputs = Lists.filter(scan.outputs(), needed::contains);
        Function<SqlGenerator, SelectBlock> writer = generator -> inRowKeyOrder(generator.block(rows), division);
        SqlGenerator alone = new SqlGenerator();
        String sql = writer.apply(alone).sql(outputs);
        H2QueryNode query = new H2QueryNode(sql, alone.parameters(), outputs, rows, Optional.empty());
        reads.add(new SingleStatement.Read(query, writer));
        return FilterNode.of(query, division.inEngine());
    }

    /** The engine relies on a scan's order, and on stable sorts, while H2 would follow whichever index it uses. */
    private static SelectBlock inRowKeyOrder(SelectBlock block, Division division) {
        ScanNode scan = division.scan();
        BaseTable table = scan.table();
        if (table.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(ROW_KEY))) {
            throw new UnsupportedQueryException("not supported by the engine: a remote column named " + ROW_KEY);
        }
        String key = table.rowKeyColumn()
                .flatMap(scan::outputFor)
                .map(block.columns::get)
                .orElse(ROW_KEY);
        // H2 may swap an index for one with the wanted order and keep its bounds, which loses rows if it is descending.
        boolean mayUseAnIndex = Scalars.symbols(division.onServer()).stream()
                .map(scan::columnOf)
                .anyMatch(column -> table.indexes().stream()
                        .anyMatch(index -> !index.rowKey() && index.columns().contains(column)));
        if (!block.orderBy.contains(key)) {
            block.orderBy += (block.orderBy.isEmpty() ? " ORDER BY " : ", ") + key + (mayUseAnIndex ? " + 0" : "");
        }
        return block;
    }

    /** The first rows in an order; with no keys, in the order in which they come. */
    private record Bound(List<SortKey> order, long count) {
        Plan over(Plan input) {
            return order.isEmpty() ? new LimitNode(input, 0, count) : new TopNNode(input, order, count);
        }
    }
}
