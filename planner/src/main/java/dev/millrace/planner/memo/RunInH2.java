package dev.millrace.planner.memo;

import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.sqlgen.SqlGenerator;
import java.util.List;

/** Sends a whole group to H2 as one query of generated SQL, be it a part of the plan or a join that the search made up. */
final class RunInH2 extends ImplementationRule {
    /** H2 tries every order for up to seven tables. With more it guesses, and takes milliseconds to prepare. */
    static final int MAX_JOINS = 6;

    RunInH2() {
        super(Pattern.ANY, Promise.DIRECT, Location.H2);
    }

    @Override
    boolean takesPart(SearchOptions options) {
        return options.usesH2();
    }

    @Override
    boolean isPromising(GroupExpression expression, Goal goal, Memo memo) {
        Group.Facts facts = expression.group().facts();
        return super.isPromising(expression, goal, memo)
                && expression.isFirst()
                && !facts.readsShared()
                && facts.joins() <= MAX_JOINS
                && memo.statistics().distortion().cost(leastCost(expression, memo))
                        <= Math.min(goal.bound(), memo.options().originalCost());
    }

    @Override
    void apply(Binding binding, Memo memo) {
        Plan plan = binding.plan();
        double cost = Math.max(memo.h2().ofGenerated(plan), leastCost(binding.expression(), memo));
        if (cost < memo.options().originalCost()) {
            SqlGenerator.generate(plan).ifPresent(query -> offer(binding, query, List.of(), cost, memo));
        }
    }

    /**
     * A bound that spares estimating H2's loops for nearly all parts of a cluster. Any inner input may become the
     * outermost loop, so a part costs no less than the dearest of them.
     */
    private static double leastCost(GroupExpression expression, Memo memo) {
        if (expression.kind() != JoinNode.class || expression.subset().isWhole()) {
            return 0;
        }
        JoinGraph graph = expression.subset().cluster().graph();
        double least = 0;
        for (long rest = expression.subset().vertices(); rest != 0; rest &= rest - 1) {
            JoinGraph.Vertex vertex = graph.vertex(Long.numberOfTrailingZeros(rest));
            least = vertex.join() == null ? Math.max(least, memo.h2().ofGenerated(vertex.plan())) : least;
        }
        return least;
    }
}
