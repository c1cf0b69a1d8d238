package dev.millrace.planner.memo;

import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateNode;

/** Groups in a hash table for each thread, and merges those. */
final class ImplementAggregate extends ImplementationRule {
    ImplementAggregate() {
        super(Pattern.of(AggregateNode.class), Promise.DIRECT, Location.ENGINE);
    }

    /** The engine knows no DISTINCT within a call; a rewriter lowers it. */
    static boolean canRun(AggregateNode aggregate) {
        for (AggregateCall call : aggregate.calls()) {
            if (call.distinct()) {
                return false;
            }
        }
        return true;
    }

    @Override
    void apply(Binding binding, Memo memo) {
        if (canRun((AggregateNode) binding.operator())) {
            GroupExpression expression = binding.expression();
            offer(binding, binding.operator(), expression.inputs(), ImplementOperator.cost(expression, memo), memo);
        }
    }
}
