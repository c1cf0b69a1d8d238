package dev.millrace.planner.rewrite;

import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.MarkDistinctNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.plan.WithNode;

/**
 * A top-down walk that hands each node a context from its parent and takes back the node's replacement. Every visit
 * method leads to {@link #visitPlan} unless it is overridden, so a new kind of node is treated as a barrier.
 *
 * @param <C> what the parent tells its input, such as a pending limit or the columns that it needs
 */
public abstract class SimplePlanRewriter<C> {
    protected final Plan rewrite(Plan plan, C context) {
        if (plan instanceof UnaryPlan unary) {
            return rewriteUnary(unary, context);
        }
        if (plan instanceof JoinNode join) {
            return visitJoin(join, context);
        }
        if (plan instanceof ScanNode scan) {
            return visitScan(scan, context);
        }
        if (plan instanceof UnionNode union) {
            return visitUnion(union, context);
        }
        if (plan instanceof ApplyNode apply) {
            return visitApply(apply, context);
        }
        if (plan instanceof WithNode with) {
            return visitWith(with, context);
        }
        return plan instanceof CteScanNode scan ? visitCteScan(scan, context) : visitPlan(plan, context);
    }

    /** The node over its inputs, each rewritten with the given context. */
    protected final Plan rewriteInputs(Plan plan, C context) {
        return Plans.mapInputs(plan, input -> rewrite(input, context));
    }

    /** What to do with a node that has no method of its own. */
    protected abstract Plan visitPlan(Plan plan, C context);

    protected Plan visitScan(ScanNode scan, C context) {
        return visitPlan(scan, context);
    }

    protected Plan visitCteScan(CteScanNode scan, C context) {
        return visitPlan(scan, context);
    }

    protected Plan visitFilter(FilterNode filter, C context) {
        return visitPlan(filter, context);
    }

    protected Plan visitProject(ProjectNode project, C context) {
        return visitPlan(project, context);
    }

    protected Plan visitJoin(JoinNode join, C context) {
        return visitPlan(join, context);
    }

    protected Plan visitApply(ApplyNode apply, C context) {
        return visitPlan(apply, context);
    }

    protected Plan visitAggregation(AggregateNode aggregate, C context) {
        return visitPlan(aggregate, context);
    }

    protected Plan visitMarkDistinct(MarkDistinctNode mark, C context) {
        return visitPlan(mark, context);
    }

    protected Plan visitWindow(WindowNode window, C context) {
        return visitPlan(window, context);
    }

    protected Plan visitSort(SortNode sort, C context) {
        return visitPlan(sort, context);
    }

    protected Plan visitTopN(TopNNode top, C context) {
        return visitPlan(top, context);
    }

    protected Plan visitLimit(LimitNode limit, C context) {
        return visitPlan(limit, context);
    }

    protected Plan visitUnion(UnionNode union, C context) {
        return visitPlan(union, context);
    }

    protected Plan visitWith(WithNode with, C context) {
        return visitPlan(with, context);
    }

    private Plan rewriteUnary(UnaryPlan plan, C context) {
        if (plan instanceof FilterNode filter) {
            return visitFilter(filter, context);
        }
        if (plan instanceof ProjectNode project) {
            return visitProject(project, context);
        }
        if (plan instanceof AggregateNode aggregate) {
            return visitAggregation(aggregate, context);
        }
        if (plan instanceof MarkDistinctNode mark) {
            return visitMarkDistinct(mark, context);
        }
        if (plan instanceof WindowNode window) {
            return visitWindow(window, context);
        }
        if (plan instanceof SortNode sort) {
            return visitSort(sort, context);
        }
        if (plan instanceof TopNNode top) {
            return visitTopN(top, context);
        }
        return plan instanceof LimitNode limit ? visitLimit(limit, context) : visitPlan(plan, context);
    }
}
