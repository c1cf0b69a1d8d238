package dev.millrace.planner.memo;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Runs the tasks of a Cascades search from one last-in-first-out stack. */
final class Search {
    private final Memo memo;
    private final boolean pruning;
    private final Runnable checkpoint;
    private final Deque<Runnable> tasks = new ArrayDeque<>();

    Search(Memo memo, Runnable checkpoint) {
        this.checkpoint = checkpoint;
        this.memo = memo;
        this.pruning = memo.options().prunes();
    }

    /** The group's cheapest plan for the requirement, if there is one. */
    Optional<Group.Winner> optimize(Group group, Required required) {
        tasks.push(new OptimizeGroup(new Goal(group, required, Double.POSITIVE_INFINITY)));
        while (!tasks.isEmpty()) {
            checkpoint.run();
            tasks.pop().run();
        }
        return Optional.ofNullable(group.winner(required));
    }

    /** A group to optimize, and the cost that a plan must stay under to be of use to whoever asked. */
    private record Goal(Group group, Required required, double budget) {
        /** Each complete plan lowers the bound for the alternatives that follow. */
        double bound() {
            Group.Winner best = group.winner(required);
            return best == null ? budget : Math.min(budget, best.cost());
        }
    }

    /** Explores the group, and then costs its implementations and enforcers. */
    private final class OptimizeGroup implements Runnable {
        private final Goal goal;

        OptimizeGroup(Goal goal) {
            this.goal = goal;
        }

        @Override
        public void run() {
            goal.group().recordSearch(goal.required(), goal.budget());
            tasks.push(this::costAlternatives);
            tasks.push(new OptimizeExpression(goal.group(), 0));
        }

        private void costAlternatives() {
            List<Implementation> alternatives = new ArrayList<>(goal.group().physical());
            Enforcers.of(goal.group(), goal.required(), memo.estimator().statistics())
                    .ifPresent(enforcer -> alternatives.add(0, enforcer));
            for (int index = alternatives.size() - 1; index >= 0; index--) {
                Implementation implementation = alternatives.get(index);
                implementation
                        .demands()
                        .apply(goal.required())
                        .ifPresent(demands -> tasks.push(new OptimizeInputs(goal, implementation, demands)));
            }
        }
    }

    /** Queues the untried rules for one expression of a group, and then itself for the next, which a rule may add. */
    private final class OptimizeExpression implements Runnable {
        private final Group group;
        private final int index;

        OptimizeExpression(Group group, int index) {
            this.group = group;
            this.index = index;
        }

        @Override
        public void run() {
            if (index == group.logical().size()) {
                return;
            }
            tasks.push(new OptimizeExpression(group, index + 1));
            GroupExpression expression = group.logical().get(index);
            for (MemoRule rule : MemoRule.values()) {
                if (!expression.hasApplied(rule)) {
                    tasks.push(() -> applyRule(rule, expression));
                }
            }
        }

        private void applyRule(MemoRule rule, GroupExpression expression) {
            expression.markApplied(rule);
            rule.apply(expression, memo);
        }
    }

    /** Adds up the inputs of one implementation. It resumes after each input that has to be optimized first. */
    private final class OptimizeInputs implements Runnable {
        private final Goal goal;
        private final Implementation implementation;
        private final List<Required> demands;
        private double cost;
        private int next;
        private int requested = -1;

        OptimizeInputs(Goal goal, Implementation implementation, List<Required> demands) {
            this.goal = goal;
            this.implementation = implementation;
            this.demands = demands;
            this.cost = memo.distortion().cost(implementation.cost());
        }

        @Override
        public void run() {
            double bound = pruning ? goal.bound() : Double.POSITIVE_INFINITY;
            while (cost <= bound && next < demands.size()) {
                Group input = implementation.inputs().get(next);
                Required demand = demands.get(next);
                Group.Winner winner = input.winner(demand);
                if (winner == null) {
                    if (requested < next && !input.isSettled(demand, bound - cost)) {
                        requested = next;
                        tasks.push(this);
                        tasks.push(new OptimizeGroup(new Goal(input, demand, bound - cost)));
                    }
                    return;
                }
                cost += winner.cost();
                next++;
            }
            if (cost <= bound) {
                goal.group().offer(goal.required(), new Group.Winner(implementation, demands, cost));
            }
        }
    }
}
