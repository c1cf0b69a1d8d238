package dev.millrace.planner.memo;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.GroupReference;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.property.JoinGraph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All groups of one search. Groups are never merged: joins are keyed by their set of inputs, so none arises twice. */
final class Memo {
    /** Join enumeration stops after this much work, counted in splits tried, so that plans do not depend on a clock. */
    private static final int WORK_BUDGET = 12_000;

    private final Estimator estimator;
    private final List<Group> groups = new ArrayList<>();
    private final Map<Group, JoinEnumeration.Subset> joinGroups = new HashMap<>();
    private int work;

    Memo(Estimator estimator) {
        this.estimator = estimator;
    }

    Estimator estimator() {
        return estimator;
    }

    List<Group> groups() {
        return groups;
    }

    /** Copies a plan in, inputs first, and returns its group. */
    Group insert(Plan plan) {
        if (JoinGraph.isCluster(plan)) {
            return new JoinEnumeration(new JoinGraph(plan), this).seed();
        }
        double rows = estimator.rows(plan);
        List<Group> inputs = Lists.map(plan.inputs(), this::insert);
        Group group = newGroup(
                plan.outputs(), rows, Plans.isLimit(plan) || inputs.stream().anyMatch(Group::isLimited));
        group.logical()
                .add(new GroupExpression(
                        group, Plans.replaceInputs(plan, Lists.map(inputs, Group::reference)), inputs));
        return group;
    }

    Group newGroup(List<Symbol> outputs, double rows, boolean limited) {
        Group group = new Group(new GroupReference(groups.size(), outputs), rows, limited);
        groups.add(group);
        return group;
    }

    void registerJoinGroup(Group group, JoinEnumeration.Subset subset) {
        joinGroups.put(group, subset);
    }

    Optional<JoinEnumeration.Subset> joinSubset(Group group) {
        return Optional.ofNullable(joinGroups.get(group));
    }

    /** Takes some work from the budget; false once that is spent. */
    boolean spend(int units) {
        work += units;
        return work <= WORK_BUDGET;
    }

    /** The winning plan. */
    Plan extract(Group group, Required required) {
        Group.Winner winner = requireNonNull(group.winner(required));
        List<Plan> inputs = new ArrayList<>();
        for (int input = 0; input < winner.inputs().size(); input++) {
            inputs.add(extract(
                    winner.implementation().inputs().get(input), winner.inputs().get(input)));
        }
        return winner.implementation().assembly().apply(List.copyOf(inputs));
    }
}
