package dev.millrace.planner.rewrite;

import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.expression.Equivalences;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.DynamicFilter;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinCondition;
import dev.millrace.planner.plan.JoinKey;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinMethod;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.RecursiveNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.WindowNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Lets scans on the probe side of a hash join drop the rows whose key the build side lacks. The test follows the key
 * down like a predicate, also to equal columns. It is wrong where the join keeps unmatched probe rows, where NULL
 * matches NULL, and below a limit.
 */
public final class AddDynamicFilters implements Rewriter {
    /** A filter that is expected to keep more of a scan's rows than this is not worth testing. */
    public static final double WEAKEST_USEFUL_SHARE = 0.7;

    private final double weakestShare;

    public AddDynamicFilters(double weakestShare) {
        this.weakestShare = weakestShare;
    }

    @Override
    public String description() {
        return "Passes the keys of a join's build side to the scans on its probe side, which then skip other rows.";
    }

    @Override
    public Plan rewrite(Plan root, RewriteContext context) {
        Estimator estimator = new Estimator(context.statistics());
        estimator.rows(root);
        return Plans.transformUp(
                root, node -> node instanceof JoinNode join ? withFilters(join, estimator, context.symbols()) : node);
    }

    private Plan withFilters(JoinNode join, Estimator estimator, SymbolAllocator symbols) {
        boolean buildsLeft = join.method().buildsLeft();
        // In a recursion a build side is kept from round to round, so it must not be filtered by one round's keys.
        if ((!buildsLeft && !join.kind().dropsUnmatchedLeft()) || RecursiveNode.variesByRound(join)) {
            return join;
        }
        Plan probe = join.probe();
        JoinMethod method = join.method();
        for (JoinKey key : JoinCondition.of(join).keys()) {
            Scalar buildKey = buildsLeft ? key.left() : key.right();
            if (!key.nullSafe()
                    && (buildsLeft ? key.right() : key.left()) instanceof Symbol probeKey
                    && isFilterable(buildKey)
                    && isFilterable(probeKey)) {
                double buildValues = estimator.distinctValues(List.of(buildKey), estimator.rows(join.build()));
                Predicate<Symbol> useful = column ->
                        buildValues <= weakestShare * estimator.column(column).domain();
                int id = symbols.nextId();
                Plan filtered = new Placement(id, useful).rewrite(probe, Set.of(probeKey));
                if (filtered != probe) {
                    method = method.publishing(new DynamicFilter(id, buildKey));
                    probe = filtered;
                }
            }
        }
        return join.with(buildsLeft ? join.left() : probe, buildsLeft ? probe : join.right(), join.condition())
                .withMethod(method);
    }

    private static boolean isFilterable(Scalar key) {
        return switch (key.type().kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIMESTAMP, TIMESTAMP_TZ, TIME, UUID -> true;
            case NUMERIC -> key.type().scale() == 0;
            default -> false;
        };
    }

    /** Carries the columns that hold the key down to the scans. */
    private static final class Placement extends SimplePlanRewriter<Set<Symbol>> {
        private final int id;
        private final Predicate<Symbol> useful;

        Placement(int id, Predicate<Symbol> useful) {
            this.id = id;
            this.useful = useful;
        }

        @Override
        protected Plan visitPlan(Plan plan, Set<Symbol> keys) {
            return plan instanceof FilterNode || plan instanceof SortNode || plan instanceof ExchangeNode
                    ? rewriteInputs(plan, keys)
                    : plan;
        }

        @Override
        protected Plan visitScan(ScanNode scan, Set<Symbol> keys) {
            return scan.outputs().stream()
                    .filter(output -> keys.contains(output) && isFilterable(output) && useful.test(output))
                    .findFirst()
                    .map(key ->
                            scan.withDynamicFilters(Lists.append(scan.dynamicFilters(), new DynamicFilter(id, key))))
                    .orElse(scan);
        }

        @Override
        protected Plan visitProject(ProjectNode project, Set<Symbol> keys) {
            return rewriteInputs(project, sources(keys, project.assignments()));
        }

        @Override
        protected Plan visitAggregation(AggregateNode aggregate, Set<Symbol> keys) {
            return rewriteInputs(aggregate, Set.copyOf(Lists.filter(aggregate.keys(), keys::contains)));
        }

        @Override
        protected Plan visitWindow(WindowNode window, Set<Symbol> keys) {
            return rewriteInputs(window, Set.copyOf(Lists.filter(window.partition(), keys::contains)));
        }

        @Override
        protected Plan visitUnion(UnionNode union, Set<Symbol> keys) {
            List<Plan> inputs = new ArrayList<>();
            for (int input = 0; input < union.inputs().size(); input++) {
                inputs.add(rewrite(union.inputs().get(input), sources(keys, union.mapping(input))));
            }
            return Plans.replaceInputs(union, List.copyOf(inputs));
        }

        /** A right row whose key is filtered could only match left rows that are dropped anyway. */
        @Override
        protected Plan visitJoin(JoinNode join, Set<Symbol> keys) {
            boolean inner = join.kind() == JoinKind.INNER;
            Set<Symbol> own = new HashSet<>(
                    Lists.filter(inner ? join.outputs() : join.left().outputs(), keys::contains));
            if (own.isEmpty()) {
                return join;
            }
            Equivalences equalities = new Equivalences(join.conjuncts());
            Set<Symbol> equal = new HashSet<>();
            own.forEach(key -> equal.addAll(equalities.classOf(key)));
            return Plans.replaceInputs(
                    join, List.of(rewrite(join.left(), inner ? equal : own), rewrite(join.right(), equal)));
        }

        private static Set<Symbol> sources(Set<Symbol> keys, Map<Symbol, ? extends Scalar> definitions) {
            Set<Symbol> sources = new HashSet<>();
            for (Symbol key : keys) {
                if (definitions.get(key) instanceof Symbol source) {
                    sources.add(source);
                }
            }
            return sources;
        }
    }
}
