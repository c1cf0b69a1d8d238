package dev.millrace.planner.rewrite;

import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.DistinctLimitNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.MarkDistinctNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.property.RowBounds;
import java.util.List;
import java.util.Optional;

/**
 * Carries a row limit down to where it saves work: Limit over Sort becomes TopN, Limit over DISTINCT becomes
 * DistinctLimit, and each branch of a UNION ALL may stop early. It must not pass a filter, an aggregate or a join that
 * drops rows: the first n rows below those are not the first n above.
 */
public final class LimitPushDown implements Rewriter {
    @Override
    public String description() {
        return "Moves row limits towards the scans, and fuses them with sorts and DISTINCT.";
    }

    @Override
    public Plan rewrite(Plan root, RewriteContext context) {
        return new Visitor().rewrite(root, Pending.NONE);
    }

    /** @param partial whether an exact limit remains above, so that this one is only a permission to stop */
    private record Pending(long count, boolean partial) {
        static final Pending NONE = new Pending(LimitNode.ALL, true);

        Pending asPartial() {
            return new Pending(count, true);
        }

        Plan enforce(Plan plan) {
            return RowBounds.atMost(plan) <= count ? plan : new LimitNode(plan, 0, count, List.of(), partial);
        }
    }

    private static final class Visitor extends SimplePlanRewriter<Pending> {
        @Override
        protected Plan visitPlan(Plan plan, Pending pending) {
            return pending.enforce(rewriteInputs(plan, Pending.NONE));
        }

        @Override
        protected Plan visitLimit(LimitNode limit, Pending pending) {
            long count = Math.min(limit.count(), pending.count());
            if (count == 0) {
                return ValuesNode.empty(limit.outputs());
            }
            if (!limit.ties().isEmpty() && pending.count() > limit.count()) {
                // The ties have no bound, but whoever is above wants no more than the pending count of them.
                long needed = new LimitNode(limit, limit.offset(), pending.count()).end();
                return limit.withInput(rewrite(limit.input(), new Pending(needed, false)));
            }
            if (limit.offset() == 0) {
                return rewrite(limit.input(), new Pending(count, limit.partial() && pending.partial()));
            }
            // The offset stays here: a copy further down would skip rows a second time.
            LimitNode page = new LimitNode(limit.input(), limit.offset(), count);
            return page.withInput(rewrite(limit.input(), new Pending(page.end(), true)));
        }

        @Override
        protected Plan visitAggregation(AggregateNode aggregate, Pending pending) {
            if (pending.count() == LimitNode.ALL
                    || aggregate.isGlobal()
                    || !aggregate.calls().isEmpty()) {
                return visitPlan(aggregate, pending);
            }
            return new DistinctLimitNode(rewrite(aggregate.input(), Pending.NONE), aggregate.keys(), pending.count());
        }

        /** A prefix of the rows gets the same markers as it does within all of them. */
        @Override
        protected Plan visitMarkDistinct(MarkDistinctNode mark, Pending pending) {
            return rewriteInputs(mark, pending);
        }

        /** Without an ORDER BY above, the first rows by number will do, unless H2 would show that others come first. */
        @Override
        protected Plan visitWindow(WindowNode window, Pending pending) {
            if (pending.count() == LimitNode.ALL
                    || !window.onlyNumbersAllRows()
                    || !mayReorder(window.input(), window.order())) {
                return visitPlan(window, pending);
            }
            return window.withInput(rewrite(SortNode.of(window.input(), window.order()), pending));
        }

        /** Whether the rows have no order that users can rely on, or have this one already. */
        private static boolean mayReorder(Plan input, List<SortKey> order) {
            if (order.isEmpty() || input instanceof JoinNode) {
                return true;
            }
            if (input instanceof ScanNode scan) {
                return !order.get(0).descending()
                        && scan.table()
                                .rowKeyColumn()
                                .flatMap(scan::outputFor)
                                .equals(Optional.of(order.get(0).symbol()));
            }
            return (input instanceof FilterNode || input instanceof ProjectNode)
                    && mayReorder(input.inputs().get(0), order);
        }

        @Override
        protected Plan visitProject(ProjectNode project, Pending pending) {
            return rewriteInputs(project, pending);
        }

        @Override
        protected Plan visitTopN(TopNNode top, Pending pending) {
            return new TopNNode(rewrite(top.input(), Pending.NONE), top.keys(), Math.min(top.count(), pending.count()));
        }

        @Override
        protected Plan visitSort(SortNode sort, Pending pending) {
            if (pending.count() == LimitNode.ALL) {
                return visitPlan(sort, pending);
            }
            return new TopNNode(rewrite(sort.input(), Pending.NONE), sort.keys(), pending.count());
        }

        @Override
        protected Plan visitUnion(UnionNode union, Pending pending) {
            return pending.enforce(rewriteInputs(union, pending.asPartial()));
        }

        /** Mark and left joins give at least one row for each left row, so that many left rows are enough. */
        @Override
        protected Plan visitJoin(JoinNode join, Pending pending) {
            if (join.kind() != JoinKind.MARK && join.kind() != JoinKind.LEFT) {
                return visitPlan(join, pending);
            }
            Plan left = rewrite(join.left(), join.kind() == JoinKind.MARK ? pending : pending.asPartial());
            return pending.enforce(Plans.replaceInputs(join, List.of(left, rewrite(join.right(), Pending.NONE))));
        }

        @Override
        protected Plan visitWith(WithNode with, Pending pending) {
            return Plans.replaceInputs(
                    with, List.of(rewrite(with.definition(), Pending.NONE), rewrite(with.body(), pending)));
        }
    }
}
