package dev.millrace.planner.cost;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.ForeignScanNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.RecursiveNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.WindowCall;
import dev.millrace.planner.plan.WindowFrame;
import dev.millrace.planner.plan.WindowFunction;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.property.Guards;
import dev.millrace.planner.property.Nullability;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The time, in nanoseconds, that H2 takes for a plan: nested loops over its indexes, with subqueries and derived
 * tables run again for each outer row. Where H2's join order is not known it assumes a good one, so it errs in H2's favour.
 */
public final class H2Costs {
    static final double EXPRESSION = 25;
    static final double RESULT_ROW = 60;

    /** Parsing a line of a file, or taking a row from a function or another database. */
    static final double FOREIGN_ROW = 500;

    private static final double START_UP = 2_000;
    private static final double PREPARE = 50_000;
    /** H2 may plan generated SQL worse than is assumed here, and nothing of its work is kept, so it must win clearly. */
    private static final double RISK = 3;

    private static final double GROUPED_ROW = 120;
    private static final double COMPARISON = 30;
    private static final double ROW_SORTED_ON_DISK = 3_000;

    private final Estimator estimator;
    private final List<List<String>> joinOrders;
    private final Map<Cte, Plan> definitions;
    private final Guards guards;
    /** The same costs for when luck runs out; null in that twin itself. */
    private final @Nullable H2Costs unlucky;

    private final IdentityHashMap<Plan, Map<List<Object>, H2Work>> known = new IdentityHashMap<>();

    /**
     * Prepares to cost a plan and its parts.
     *
     * @param joinOrders the aliases of the tables in each SELECT whose join order H2 has chosen already, in that order
     */
    public H2Costs(Plan root, Estimator estimator, List<List<String>> joinOrders) {
        this.joinOrders = joinOrders;
        this.estimator = estimator;
        this.definitions = new HashMap<>();
        this.guards = Guards.inH2(root);
        this.unlucky = new H2Costs(estimator, definitions, guards);
        estimator.rows(root);
        Plans.find(root, WithNode.class).forEach(with -> definitions.put(with.cte(), with.definition()));
    }

    private H2Costs(Estimator estimator, Map<Cte, Plan> definitions, Guards guards) {
        this.guards = guards;
        this.joinOrders = List.of();
        this.estimator = estimator;
        this.definitions = definitions;
        this.unlucky = null;
    }

    public double of(Plan plan) {
        return START_UP + work(plan, Set.of(), List.of()).plusPerRow(RESULT_ROW).total();
    }

    /**
     * A plan that is sent to H2 as generated SQL. H2 orders its joins anew, and nested loops punish a low estimate
     * without bound, so the plan must be cheap even if both go badly.
     */
    public double ofGenerated(Plan plan) {
        return PREPARE + RISK * requireNonNull(unlucky).of(plan);
    }

    /** One execution of generated SQL that selects the plan's rows with one value in a column. */
    public double ofLookUp(Plan plan, Symbol column) {
        return RISK * (START_UP / 2 + work(plan, Set.of(column), List.of()).total());
    }

    /**
     * Whether H2 answers a limited query from one index range without testing anything else, and so reads no more
     * rows than it returns, whatever the values of the parameters.
     */
    public boolean stopsEarlyForAnyValues(Plan plan) {
        Plan node = plan;
        boolean limited = false;
        List<Symbol> order = List.of();
        List<Scalar> conjuncts = List.of();
        while (node instanceof ProjectNode
                || node instanceof LimitNode
                || node instanceof SortNode
                || node instanceof FilterNode) {
            limited |= node instanceof LimitNode limit && limit.count() != LimitNode.ALL;
            order = node instanceof SortNode sort ? SortKey.symbols(sort.keys()) : order;
            conjuncts = node instanceof FilterNode filter ? Lists.concat(conjuncts, filter.conjuncts()) : conjuncts;
            node = node.inputs().get(0);
        }
        return limited
                && node instanceof ScanNode scan
                && new H2TableAccess(scan, conjuncts, estimator).servesAlone(order);
    }

    /** The order of a SELECT with so many tables, among them those with the aliases. */
    Optional<List<String>> joinOrder(Set<String> aliases, int tables) {
        return joinOrders.stream()
                .filter(order ->
                        order.size() == tables && Set.copyOf(order).size() == tables && order.containsAll(aliases))
                .findFirst();
    }

    /** The share of its input's rows for which H2 evaluates a subquery. */
    double reachingShare(ApplyNode apply) {
        return estimator.share(apply.input(), guards.of(apply));
    }

    /** H2 produces such a table anew for each row of the loops around it. */
    boolean isForeign(Plan table) {
        return table instanceof CteScanNode scan && definitions.get(scan.cte()) instanceof ForeignScanNode;
    }

    boolean assumesBadLuck() {
        return unlucky == null;
    }

    Estimator estimator() {
        return estimator;
    }

    /**
     * @param fixed outputs that H2 compares with a value of the enclosing join, pushing the test into this plan
     * @param wanted the order that the consumer would like
     */
    H2Work work(Plan plan, Set<Symbol> fixed, List<Symbol> wanted) {
        Map<List<Object>, H2Work> variants = known.computeIfAbsent(plan, key -> new HashMap<>());
        List<Object> variant = List.of(fixed, wanted);
        H2Work work = variants.get(variant);
        if (work == null) {
            work = compute(plan, fixed, wanted);
            variants.put(variant, work);
        }
        return work;
    }

    private H2Work compute(Plan plan, Set<Symbol> fixed, List<Symbol> wanted) {
        if (plan instanceof WithNode with) {
            return work(with.body(), fixed, wanted);
        }
        if (plan instanceof CteScanNode scan && definitions.containsKey(scan.cte())) {
            return work(
                    requireNonNull(definitions.get(scan.cte())),
                    translate(fixed, Lists.zip(scan.outputs(), scan.columns())),
                    List.of());
        }
        if (plan instanceof UnionNode union) {
            double total = 0;
            double rows = 0;
            for (int input = 0; input < union.inputs().size(); input++) {
                H2Work branch = work(union.inputs().get(input), translate(fixed, union.mapping(input)), List.of());
                total += branch.plusPerRow(RESULT_ROW).total();
                rows += branch.rows();
            }
            return new H2Work(total, 0, rows, List.of());
        }
        if (plan instanceof RecursiveNode) {
            double total = plan.inputs().stream()
                    .mapToDouble(input -> work(input, Set.of(), List.of())
                            .plusPerRow(2 * RESULT_ROW)
                            .total())
                    .sum();
            return new H2Work(total, 0, estimator.rows(plan), List.of());
        }
        if (plan instanceof ForeignScanNode) {
            return new H2Work(FOREIGN_ROW * estimator.rows(plan), 0, estimator.rows(plan), List.of());
        }
        if (H2JoinCosts.isBlock(plan)) {
            return new H2JoinCosts(this, plan, fixed).work(wanted);
        }
        return plan instanceof UnaryPlan unary
                ? unary(unary, fixed, wanted)
                : new H2Work(0, 0, estimator.rows(plan), List.of());
    }

    private H2Work unary(UnaryPlan plan, Set<Symbol> fixed, List<Symbol> wanted) {
        if (plan instanceof ProjectNode project) {
            long computed = project.expressions().stream()
                    .filter(Call.class::isInstance)
                    .count();
            return work(project.input(), translate(fixed, project.assignments()), wanted)
                    .plusPerRow(EXPRESSION * 2 * computed);
        }
        if (plan instanceof AggregateNode aggregate) {
            return H2Shortcuts.withoutScan(aggregate, estimator)
                    // Generated SQL spells DISTINCT as GROUP BY, and a pushed test is a filter.
                    .or(() -> assumesBadLuck() || !fixed.isEmpty()
                            ? Optional.empty()
                            : H2Shortcuts.skipping(aggregate, estimator))
                    .orElseGet(() -> aggregate(aggregate, fixed, wanted));
        }
        if (plan instanceof SortNode sort) {
            return sorted(sort.input(), sort.keys(), fixed);
        }
        if (plan instanceof TopNNode top) {
            return sorted(top.input(), top.keys(), Set.of()).limitedTo(Estimator.NOMINAL_LIMIT);
        }
        H2Work input = work(plan.input(), Set.of(), List.of());
        if (plan instanceof WindowNode window) {
            return input.blocking(
                    input.rows()
                            * window.calls().stream()
                                    .mapToDouble(call -> windowRow(call, input.rows()))
                                    .sum(),
                    input.rows());
        }
        if (plan instanceof LimitNode limit) {
            // Nobody pages through a correlated subquery, so its own count may be used.
            double count = Plans.freeSymbols(limit).isEmpty() ? Estimator.NOMINAL_LIMIT : (double) limit.end();
            return limit.count() == LimitNode.ALL ? input : input.limitedTo(count);
        }
        return input.blocking(
                input.rows() * (GROUPED_ROW + COMPARISON * Math.log(input.rows() + 1)), estimator.rows(plan));
    }

    /** H2 sorts for each function, and goes through a frame anew for each row unless one of its ends is fixed. */
    private static double windowRow(WindowCall call, double rows) {
        WindowFrame frame = call.frame();
        boolean slides = call.function() == WindowFunction.AGGREGATE
                && !frame.start().unbounded()
                && !frame.end().unbounded();
        double width =
                slides ? Math.min(rows, frame.end().offset() - frame.start().offset() + 1.0) : 0;
        return 3 * GROUPED_ROW + COMPARISON * Math.log(rows + 1) + EXPRESSION * width;
    }

    private H2Work aggregate(AggregateNode aggregate, Set<Symbol> fixed, List<Symbol> wanted) {
        boolean streams = aggregate.calls().isEmpty();
        H2Work input = work(
                aggregate.input(),
                Set.copyOf(Lists.filter(aggregate.keys(), fixed::contains)),
                streams ? wanted : List.of());
        double groups =
                estimator.distinctValues(Lists.filter(aggregate.keys(), key -> !fixed.contains(key)), input.rows());
        double perRow = (aggregate.isGlobal() ? 0 : GROUPED_ROW + COMPARISON * Math.log(groups + 1))
                + 2 * EXPRESSION * aggregate.calls().size();
        H2Work grouped = input.plusPerRow(perRow);
        // DISTINCT hands out rows as it meets them.
        return streams
                ? new H2Work(grouped.beforeFirstRow(), grouped.streaming(), groups, input.order())
                : new H2Work(grouped.total(), 0, groups, aggregate.keys());
    }

    /** Where an index delivers only the first keys, H2 reads to the end of their ties before it can stop, and sorts. */
    private H2Work sorted(Plan input, List<SortKey> keys, Set<Symbol> fixed) {
        if (keys.stream().allMatch(SortKey::habitual)) {
            // The order is a side effect of grouping, and costs nothing more.
            return work(input, fixed, List.of());
        }
        List<Symbol> order = SortKey.symbols(Lists.filter(keys, key -> !key.habitual()));
        H2Work work = work(input, fixed, readableInOrder(input, keys));
        List<Symbol> delivered = commonStart(work.order(), readableInOrder(input, keys));
        if (delivered.size() >= order.size()) {
            return work;
        }
        double ties = work.rows() / (delivered.isEmpty() ? 1 : estimator.distinctValues(delivered, work.rows()));
        double perRow = ties > estimator.statistics().rowsSortedInMemory() ? ROW_SORTED_ON_DISK : RESULT_ROW;
        H2Work sorting = work.plusPerRow(perRow + COMPARISON * Math.log(ties + 1));
        return delivered.isEmpty() ? sorting.blocking(0, work.rows()) : sorting.readingAhead(ties);
    }

    /** The first keys, as far as an ascending index has their order when it is read forwards or backwards. */
    private static List<Symbol> readableInOrder(Plan input, List<SortKey> keys) {
        return keys.stream()
                .takeWhile(key -> key.descending() == keys.get(0).descending()
                        && (key.nullsFirst() != key.descending()
                                || Nullability.nonNull(input).contains(key.symbol())))
                .map(SortKey::symbol)
                .toList();
    }

    private static List<Symbol> commonStart(List<Symbol> first, List<Symbol> second) {
        int length = 0;
        while (length < Math.min(first.size(), second.size())
                && first.get(length).equals(second.get(length))) {
            length++;
        }
        return first.subList(0, length);
    }

    private static Set<Symbol> translate(Set<Symbol> outputs, Map<Symbol, ? extends Scalar> sources) {
        Set<Symbol> translated = new HashSet<>();
        for (Symbol output : outputs) {
            if (sources.get(output) instanceof Symbol source) {
                translated.add(source);
            }
        }
        return translated;
    }
}
