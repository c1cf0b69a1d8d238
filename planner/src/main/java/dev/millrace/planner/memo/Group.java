package dev.millrace.planner.memo;

import dev.millrace.planner.plan.GroupReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Expressions that all have the same rows and columns, and the cheapest found for each requirement. */
final class Group {
    private final GroupReference reference;
    private final double rows;
    private final boolean limited;
    private final List<GroupExpression> logical = new ArrayList<>();
    private final List<Implementation> physical = new ArrayList<>();
    private final Map<Required, Winner> winners = new HashMap<>();
    private final Map<Required, Double> lowerBounds = new HashMap<>();

    /**
     * The cheapest plan of a group for one requirement.
     *
     * @param inputs what it asked of each of its inputs
     * @param cost with its inputs
     */
    record Winner(Implementation implementation, List<Required> inputs, double cost) {}

    Group(GroupReference reference, double rows, boolean limited) {
        this.reference = reference;
        this.rows = rows;
        this.limited = limited;
    }

    GroupReference reference() {
        return reference;
    }

    double rows() {
        return rows;
    }

    /** Whether a row limit lies below, so that the rows themselves differ from page to page. */
    boolean isLimited() {
        return limited;
    }

    List<GroupExpression> logical() {
        return logical;
    }

    List<Implementation> physical() {
        return physical;
    }

    @Nullable
    Winner winner(Required required) {
        return winners.get(required);
    }

    /** Keeps the earlier of two equally cheap plans, so that the choice is repeatable. */
    void offer(Required required, Winner candidate) {
        winners.merge(required, candidate, (best, other) -> other.cost() < best.cost() ? other : best);
    }

    /** Whether a search with this budget is needless: there is a winner, or none was found with as much. */
    boolean isSettled(Required required, double budget) {
        return winners.containsKey(required) || budget <= lowerBounds.getOrDefault(required, -1.0);
    }

    void recordSearch(Required required, double budget) {
        lowerBounds.put(required, budget);
    }
}
