package dev.millrace.planner.memo;

import dev.millrace.planner.plan.Plan;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds ways to run an expression in one location. It is also the {@link Algorithm} of all that it offers. */
abstract non-sealed class ImplementationRule extends MemoRule implements Algorithm {
    private final Location location;

    ImplementationRule(Pattern pattern, Promise promise, Location location) {
        super(pattern, promise);
        this.location = location;
    }

    @Override
    boolean takesPart(SearchOptions options) {
        return true;
    }

    @Override
    boolean isPromising(GroupExpression expression, Goal goal, Memo memo) {
        return goal.required().location() == location;
    }

    @Override
    public final @Nullable List<Required> demands(Implementation implementation, Required required, Memo memo) {
        return required.location() == location ? demandsHere(implementation, required, memo) : null;
    }

    /** As {@link #demands}, in the rule's own location. By default it delivers neither an order nor a partitioning. */
    @Nullable
    List<Required> demandsHere(Implementation implementation, Required required, Memo memo) {
        return required.isPlain() ? Collections.nCopies(implementation.inputs().size(), Required.IN_ENGINE) : null;
    }

    /** Adds an {@link Implementation} to the match's group. */
    final void offer(Binding binding, Plan operator, List<Group> inputs, double cost, Memo memo) {
        boolean exact = cost == 0 || location == Location.CLIENT;
        double seen = exact ? cost : memo.statistics().distortion().cost(cost);
        binding.group().physical().add(new Implementation(this, binding.expression(), operator, inputs, seen));
    }
}
