package dev.millrace.planner.memo;

import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinAccess;
import dev.millrace.planner.plan.JoinCondition;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ScanHint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds either input in a hash table, with each key's rows sorted or not. One expression thus stands for both orientations. */
final class ImplementHashJoin extends ImplementationRule {
    ImplementHashJoin() {
        super(Pattern.of(JoinNode.class), Promise.DIRECT, Location.ENGINE);
    }

    /** The choices of the build side that hints and recursions leave. */
    static List<JoinSides> preferred(GroupExpression expression) {
        List<JoinSides> legal = JoinSides.of(expression);
        List<JoinSides> hinted = new ArrayList<>();
        List<JoinSides> lasting = new ArrayList<>();
        for (JoinSides sides : legal) {
            if (sides.build().facts().algorithm() == ScanHint.Algorithm.HASH_JOIN) {
                hinted.add(sides);
            }
            // A build side that is the same in every round of a recursion is built once.
            if (!sides.build().facts().variesByRound()) {
                lasting.add(sides);
            }
        }
        return !hinted.isEmpty() ? hinted : !lasting.isEmpty() ? lasting : legal;
    }

    @Override
    void apply(Binding binding, Memo memo) {
        GroupExpression expression = binding.expression();
        List<JoinSides> choices = preferred(expression);
        boolean hasResidual = !JoinCondition.of(expression.join()).residual().isEmpty();
        for (JoinSides sides : memo.options().explores() ? choices : choices.subList(0, 1)) {
            offer(binding, sides, memo);
            JoinSides sorted = new JoinSides(expression, sides.method().sorted());
            if (hasResidual && !JoinAccess.of(sorted.join()).bounds().isEmpty()) {
                offer(binding, sorted, memo);
            }
        }
    }

    /** Matches come out in the order of the probe side; the left rows of a semi, anti or mark join keep theirs. */
    @Override
    @Nullable
    List<Required> demandsHere(Implementation implementation, Required required, Memo memo) {
        if (required.isPlain()) {
            return List.of(required, required);
        }
        Plan operator = implementation.operator();
        JoinNode join = (JoinNode) (operator instanceof FilterNode filter ? filter.input() : operator);
        boolean followsRight = join.method().buildsLeft() && join.kind().outputsRight();
        Required passed = required.passedTo((followsRight ? join.right() : join.left()).outputs());
        if (passed == null || (followsRight && join.kind() == JoinKind.LEFT)) {
            return null;
        }
        return followsRight ? List.of(Required.IN_ENGINE, passed) : List.of(passed, Required.IN_ENGINE);
    }

    private void offer(Binding binding, JoinSides sides, Memo memo) {
        GroupExpression expression = binding.expression();
        offer(
                binding,
                expression.withJoin(sides.join()),
                expression.inputs(),
                sides.cost(sides.probe().rows(), memo),
                memo);
    }
}
