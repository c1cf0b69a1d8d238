package dev.millrace.planner.property;

import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.DistinctLimitNode;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.RangeNode;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.ValuesNode;

/** Derives how many rows a plan can have, whatever the data. */
public final class RowBounds {
    private RowBounds() {}

    /** {@link LimitNode#ALL} if there is no bound. */
    public static long atMost(Plan plan) {
        if (plan instanceof ValuesNode values) {
            return values.rows().size();
        }
        if (plan instanceof H2QueryNode query && query.lookUp().isEmpty()) {
            return atMost(query.source());
        }
        if (plan instanceof RangeNode range) {
            return range.count();
        }
        if (plan instanceof AggregateNode aggregate && aggregate.isGlobal()) {
            return 1;
        }
        if (plan instanceof UnaryPlan unary) {
            return Math.min(ownLimit(plan), atMost(unary.input()));
        }
        if (plan instanceof JoinNode join && !join.kind().outputsRight()) {
            return atMost(join.left());
        }
        return plan instanceof ApplyNode apply ? atMost(apply.input()) : LimitNode.ALL;
    }

    /** Whether the plan is a global aggregate or a row of constants, with nothing but projections above. */
    public static boolean isExactlyOneRow(Plan plan) {
        if (plan instanceof ProjectNode || plan instanceof SortNode) {
            return isExactlyOneRow(plan.inputs().get(0));
        }
        return (plan instanceof AggregateNode aggregate && aggregate.isGlobal())
                || (plan instanceof ValuesNode values && values.rows().size() == 1);
    }

    private static long ownLimit(Plan plan) {
        if (plan instanceof LimitNode limit && limit.ties().isEmpty()) {
            return limit.count();
        }
        if (plan instanceof TopNNode top) {
            return top.count();
        }
        return plan instanceof DistinctLimitNode distinct ? distinct.count() : LimitNode.ALL;
    }
}
