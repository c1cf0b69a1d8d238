package dev.millrace.planner.memo;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinMethod;
import dev.millrace.planner.plan.JoinNode;
import java.util.List;

/** A join expression with one choice of its build side. */
record JoinSides(GroupExpression expression, JoinMethod method) {
    /**
     * The legal choices. Building the left side of a left join puts its unmatched rows last. If a limit chose the left
     * rows, each page would then have the rows of the earlier pages in other places. A gate is there to spare its left side.
     */
    static List<JoinSides> of(GroupExpression expression) {
        JoinNode join = expression.join();
        JoinSides buildingRight = new JoinSides(
                expression, JoinMethod.BUILD_RIGHT.expecting(expression.input(1).rows()));
        return join.isGate()
                        || (join.kind() == JoinKind.LEFT
                                && expression.input(0).facts().limited())
                ? List.of(buildingRight)
                : List.of(
                        buildingRight,
                        new JoinSides(
                                expression,
                                JoinMethod.BUILD_LEFT.expecting(
                                        expression.input(0).rows())));
    }

    JoinNode join() {
        return expression.join().withMethod(method);
    }

    Group build() {
        return expression.input(method.buildsLeft() ? 0 : 1);
    }

    Group probe() {
        return expression.input(method.buildsLeft() ? 1 : 0);
    }

    /** The join's own cost, if so many rows probe it. */
    double cost(double probeRows, Memo memo) {
        return EngineCosts.join(join(), expression.group().rows(), build().rows(), probeRows, memo.estimator());
    }
}
