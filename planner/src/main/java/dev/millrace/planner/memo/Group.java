package dev.millrace.planner.memo;

import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.GroupReference;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.RecursiveNode;
import dev.millrace.planner.plan.ScanHint;
import dev.millrace.planner.plan.ScanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Expressions that all have the same rows and columns, and the cheapest found for each requirement. */
final class Group {
    private final GroupReference reference;
    private final double rows;
    private final Facts facts;
    private @Nullable Plan original;
    private final List<GroupExpression> logical = new ArrayList<>();
    private final List<Implementation> physical = new ArrayList<>();
    private final Map<Required, Winner> winners = new LinkedHashMap<>();
    private final Map<Required, Double> lowerBounds = new HashMap<>();

    /**
     * The cheapest plan of a group for one requirement.
     *
     * @param inputs what it asked of each of its inputs
     * @param cost with its inputs
     */
    record Winner(Implementation implementation, List<Required> inputs, double cost) {}

    /**
     * What is true of all expressions of a group.
     *
     * @param limited whether a row limit lies below, so that the rows themselves differ from page to page
     * @param variesByRound whether it reads the previous round of a recursion
     * @param algorithm what a hint asks for when it is joined
     */
    record Facts(boolean limited, boolean variesByRound, ScanHint.Algorithm algorithm) {
        static Facts of(Plan operator, List<Group> inputs) {
            ScanHint.Algorithm inherited = inputs.size() == 1 ? inputs.get(0).facts.algorithm : ScanHint.Algorithm.ANY;
            boolean readsRound = operator instanceof CteScanNode && RecursiveNode.variesByRound(operator);
            return new Facts(
                    Plans.isLimit(operator) || inputs.stream().anyMatch(input -> input.facts.limited),
                    readsRound || inputs.stream().anyMatch(input -> input.facts.variesByRound),
                    operator instanceof ScanNode scan ? scan.hint().algorithm() : inherited);
        }
    }

    Group(GroupReference reference, double rows, Facts facts) {
        this.reference = reference;
        this.rows = rows;
        this.facts = facts;
    }

    GroupReference reference() {
        return reference;
    }

    double rows() {
        return rows;
    }

    /** The plan that was copied in; nothing for a group that the search made up. */
    Optional<Plan> original() {
        return Optional.ofNullable(original);
    }

    void setOriginal(Plan plan) {
        original = plan;
    }

    Facts facts() {
        return facts;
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

    Map<Required, Winner> winners() {
        return winners;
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
