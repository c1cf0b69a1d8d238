package dev.millrace.planner.memo;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.cost.Distortion;
import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.H2Costs;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.GroupReference;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** All groups of one search. Groups are never merged: joins are keyed by their set of inputs, so none arises twice. */
final class Memo {
    /** Join enumeration stops after this much work, counted in splits tried, so that plans do not depend on a clock. */
    private static final int WORK_BUDGET = 12_000;

    private final RewriteContext context;
    private final SearchOptions options;
    private final Estimator estimator;
    private final H2Costs h2;
    private final List<Group> groups = new ArrayList<>();
    private final Map<Group, JoinEnumeration.Subset> joinGroups = new HashMap<>();
    /** The groups that are reached only through a rule's alternative, and that rule. */
    private final Map<Group, String> makers = new HashMap<>();

    private int work;

    Memo(Plan root, RewriteContext context, SearchOptions options) {
        this.context = context;
        this.options = options;
        this.estimator = new Estimator(context.statistics());
        this.h2 = new H2Costs(root, estimator, List.of());
    }

    List<Group> groups() {
        return groups;
    }

    SearchOptions options() {
        return options;
    }

    boolean isEnabled(String rule) {
        return context.isEnabled(rule);
    }

    SymbolAllocator symbols() {
        return context.symbols();
    }

    Distortion distortion() {
        return context.statistics().distortion();
    }

    H2Costs h2() {
        return h2;
    }

    Estimator estimator() {
        return estimator;
    }

    /** Copies a plan in, inputs first, and returns its group. */
    Group insert(Plan plan) {
        Group group;
        if (JoinGraph.isCluster(plan)) {
            group = new JoinEnumeration(new JoinGraph(plan), this).seed();
        } else {
            double rows = estimator.rows(plan);
            List<Group> inputs = Lists.map(plan.inputs(), this::insert);
            group = newGroup(plan.outputs(), rows, Group.Facts.of(plan, inputs));
            add(group, plan, inputs);
        }
        group.setOriginal(plan);
        return group;
    }

    /** Adds a rule's plan with a group's rows and columns. Its root must not be a join. */
    void insertInto(Group group, Plan plan, String rule) {
        estimator.rows(plan);
        List<Group> inputs = Lists.map(plan.inputs(), this::insert);
        add(group, plan, inputs).markApplied(MemoRule.IMPLEMENT_IN_H2);
        inputs.forEach(input -> makers.put(input, rule));
        context.firings().accept(rule);
    }

    private static GroupExpression add(Group group, Plan plan, List<Group> inputs) {
        GroupExpression expression =
                new GroupExpression(group, Plans.replaceInputs(plan, Lists.map(inputs, Group::reference)), inputs);
        group.logical().add(expression);
        return expression;
    }

    Group newGroup(List<Symbol> outputs, double rows, Group.Facts facts) {
        Group group = new Group(new GroupReference(groups.size(), outputs), rows, facts);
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

    /** The winning plan. The set receives the rules that it is due to. */
    Plan extract(Group group, Required required, Set<String> rules) {
        if (makers.containsKey(group)) {
            rules.add(makers.get(group));
        }
        Group.Winner winner = requireNonNull(group.winner(required));
        List<Plan> inputs = new ArrayList<>();
        for (int input = 0; input < winner.inputs().size(); input++) {
            inputs.add(extract(
                    winner.implementation().inputs().get(input), winner.inputs().get(input), rules));
        }
        return winner.implementation().assembly().apply(List.copyOf(inputs));
    }
}
