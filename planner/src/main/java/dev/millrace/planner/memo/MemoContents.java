package dev.millrace.planner.memo;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.GroupReference;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;

/**
 * What a finished search has considered.
 *
 * @param searched the plan that it was given
 * @param groups those of the winning plan first, each before its inputs
 */
public record MemoContents(Plan searched, List<GroupEntry> groups) {
    /**
     * One group.
     *
     * @param tables the aliases of the tables and CTEs that it reads
     */
    public record GroupEntry(
            GroupReference reference, double rows, List<String> tables, List<Alternative> alternatives) {}

    /**
     * One way to compute a group. Costs are in nanoseconds.
     *
     * @param operator with a {@link GroupReference} for each input; only that reference, if it passes the rows on
     * @param totalCost with its inputs; empty if the search gave up before it had costed them all
     * @param wins the requirements for which it is the cheapest
     * @param chosen whether it is part of the winning plan
     */
    public record Alternative(
            Plan operator, double ownCost, OptionalDouble totalCost, List<Requirement> wins, boolean chosen) {}

    /** As {@link Required}. */
    public record Requirement(boolean inH2, List<SortKey> order, List<Symbol> partitioning) {}

    static MemoContents of(Plan searched, Memo memo, Group root) {
        Set<Group> groups = new LinkedHashSet<>();
        List<Implementation> chosen = new ArrayList<>();
        collectWinners(root, Required.IN_ENGINE, groups, chosen);
        groups.addAll(memo.groups());
        return new MemoContents(
                searched,
                Lists.map(
                        groups,
                        group -> new GroupEntry(
                                group.reference(), group.rows(), tables(group), alternatives(group, chosen))));
    }

    private static void collectWinners(Group group, Required required, Set<Group> groups, List<Implementation> chosen) {
        Group.Winner winner = requireNonNull(group.winner(required));
        groups.add(group);
        chosen.add(winner.implementation());
        for (int input = 0; input < winner.inputs().size(); input++) {
            collectWinners(
                    winner.implementation().inputs().get(input), winner.inputs().get(input), groups, chosen);
        }
    }

    private static List<String> tables(Group group) {
        if (group.logical().isEmpty()) {
            return List.of();
        }
        GroupExpression expression = group.logical().get(0);
        if (expression.operator() instanceof ScanNode scan) {
            return List.of(scan.alias());
        }
        if (expression.operator() instanceof CteScanNode scan) {
            return List.of(scan.cte().name());
        }
        return expression.inputs().stream()
                .flatMap(input -> tables(input).stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** Cheapest first. Enforcers are made on demand, so only those that won are known. */
    private static List<Alternative> alternatives(Group group, List<Implementation> chosen) {
        return Lists.union(group.physical(), Lists.map(group.winners().values(), Group.Winner::implementation)).stream()
                .map(implementation -> alternative(group, implementation, chosen.contains(implementation)))
                .sorted(Comparator.comparingDouble(
                        alternative -> alternative.totalCost().orElse(Double.MAX_VALUE)))
                .toList();
    }

    private static Alternative alternative(Group group, Implementation implementation, boolean chosen) {
        List<Required> won = Lists.filter(
                group.winners().keySet(),
                required ->
                        requireNonNull(group.winner(required)).implementation().equals(implementation));
        OptionalDouble total = won.isEmpty()
                ? Lists.append(group.winners().keySet(), Required.IN_H2).stream()
                        .flatMapToDouble(required -> totalCost(implementation, required).stream())
                        .min()
                : won.stream()
                        .mapToDouble(required ->
                                requireNonNull(group.winner(required)).cost())
                        .min();
        return new Alternative(
                implementation.assembly().apply(Lists.map(implementation.inputs(), Group::reference)),
                implementation.cost(),
                total,
                Lists.map(
                        won,
                        required -> new Requirement(
                                required.location() == Location.H2, required.order(), required.partitioning())),
                chosen);
    }

    private static OptionalDouble totalCost(Implementation implementation, Required required) {
        List<Required> demands = implementation.demands().apply(required).orElse(null);
        if (demands == null) {
            return OptionalDouble.empty();
        }
        double total = implementation.cost();
        for (int input = 0; input < demands.size(); input++) {
            Group.Winner winner = implementation.inputs().get(input).winner(demands.get(input));
            if (winner == null) {
                return OptionalDouble.empty();
            }
            total += winner.cost();
        }
        return OptionalDouble.of(total);
    }
}
