package dev.millrace.planner.memo;

import dev.millrace.planner.cost.GreedyJoinOrder;
import dev.millrace.planner.cost.JoinCardinality;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.JoinTree;
import dev.millrace.planner.rewrite.SimpleReorderJoin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * The groups of one join cluster, one per set of its inputs. Exploring a group splits its set in every way into two
 * connected halves, which are groups in turn, so trees are bushy and have no avoidable cross product. The given and the
 * greedy order are there from the start, and stand when the budget runs out.
 */
final class JoinEnumeration {
    /** Creating and costing an expression, relative to testing a split. */
    private static final int EXPRESSION_WORK = 4;

    private final JoinGraph graph;
    private final Memo memo;
    private final JoinCardinality cardinality;
    private final Map<Long, Subset> subsets = new HashMap<>();
    private boolean enumerates;

    /** @param splits for each expression of the group, the half that holds the set's first vertex */
    record Subset(JoinEnumeration cluster, long vertices, Group group, Set<Long> splits) {}

    JoinEnumeration(JoinGraph graph, Memo memo) {
        this.graph = graph;
        this.memo = memo;
        this.cardinality = new JoinCardinality(graph, memo.estimator());
    }

    /** The rule. Its results have the rule's bit set, because each would lead to the same splits again. */
    static void enumerate(GroupExpression expression, Memo memo) {
        memo.joinSubset(expression.group()).ifPresent(subset -> {
            subset.cluster().addAllSplits(subset.vertices());
            subset.group().logical().forEach(other -> other.markApplied(MemoRule.ENUMERATE_JOINS));
        });
    }

    Group seed() {
        Optional<JoinTree> leading = memo.options().explores() ? graph.leadingJoins() : Optional.empty();
        enumerates = leading.isEmpty() && graph.size() <= SimpleReorderJoin.ENUMERATION_LIMIT;
        add(leading.isPresent() ? GreedyJoinOrder.around(leading.get(), graph, cardinality) : graph.written());
        if (enumerates && graph.size() > 2 && memo.options().explores()) {
            add(GreedyJoinOrder.of(graph, cardinality));
        }
        return subset(graph.all()).group();
    }

    private void add(JoinTree tree) {
        if (tree instanceof JoinTree.Pair pair) {
            add(pair.left());
            add(pair.right());
            addJoin(pair.left().vertices(), pair.right().vertices());
        }
    }

    private void addAllSplits(long set) {
        if (enumerates) {
            long first = Long.lowestOneBit(set);
            forEachHalf(set, first, first, half -> {
                if (memo.spend(1) && isSplit(half, set & ~half)) {
                    addSplit(half, set & ~half);
                }
                return memo.spend(0);
            });
        }
    }

    /** Visits each connected subset of the set that extends {@code half} without using {@code excluded}, until told to stop. */
    private boolean forEachHalf(long set, long half, long excluded, LongPredicate visitor) {
        if (half != set && !visitor.test(half)) {
            return false;
        }
        long frontier = graph.neighbours(half) & set & ~excluded;
        for (long added = frontier; added != 0; added = (added - 1) & frontier) {
            if (!forEachHalf(set, half | added, excluded | frontier, visitor)) {
                return false;
            }
        }
        return true;
    }

    private boolean isSplit(long first, long second) {
        return graph.isConnected(second) && (graph.canJoin(first, second) || graph.canJoin(second, first));
    }

    private void addSplit(long first, long second) {
        // A new group needs one expression for the rules to start from.
        if (hasExpression(first) && hasExpression(second)) {
            memo.spend(EXPRESSION_WORK);
            addJoin(first, second);
        }
    }

    private boolean hasExpression(long set) {
        if (Long.bitCount(set) == 1 || subsets.containsKey(set)) {
            return true;
        }
        long first = Long.lowestOneBit(set);
        forEachHalf(set, first, first, half -> {
            if (memo.spend(1) && isSplit(half, set & ~half)) {
                addSplit(half, set & ~half);
            }
            return !subsets.containsKey(set) && memo.spend(0);
        });
        return subsets.containsKey(set);
    }

    /** One expression stands for both orientations: the build side is chosen when it is implemented. */
    private void addJoin(long first, long second) {
        long left = graph.canJoin(first, second) ? first : second;
        long right = (first | second) & ~left;
        Subset subset = subset(left | right);
        if (subset.splits().add((Long.lowestOneBit(left | right) & left) != 0 ? left : right)) {
            Group leftGroup = subset(left).group();
            Group rightGroup = subset(right).group();
            Plan join = graph.join(left, leftGroup.reference(), right, rightGroup.reference());
            subset.group().logical().add(new GroupExpression(subset.group(), join, List.of(leftGroup, rightGroup)));
        }
    }

    private Subset subset(long set) {
        Subset subset = subsets.get(set);
        if (subset == null) {
            boolean single = Long.bitCount(set) == 1;
            Group group = single
                    ? memo.insert(graph.vertex(Long.numberOfTrailingZeros(set)).plan())
                    : joinGroup(set);
            subset = new Subset(this, set, group, new HashSet<>());
            subsets.put(set, subset);
            if (!single) {
                memo.registerJoinGroup(group, subset);
            }
        }
        return subset;
    }

    private Group joinGroup(long set) {
        List<Symbol> outputs = new ArrayList<>();
        List<Group> members = new ArrayList<>();
        for (long rest = set; rest != 0; rest &= rest - 1) {
            Group input = subset(Long.lowestOneBit(rest)).group();
            members.add(input);
            JoinNode join = graph.vertex(Long.numberOfTrailingZeros(rest)).join();
            if (join == null || join.kind().outputsRight()) {
                outputs.addAll(input.reference().outputs());

            } else if (join.mark() != null) {
                outputs.add(join.mark());
            }
        }
        return memo.newGroup(
                List.copyOf(outputs), cardinality.rows(set), Group.Facts.of(ValuesNode.SINGLE_ROW, members));
    }
}
