package dev.millrace.planner.memo;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.cost.JoinCardinality;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.JoinTree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The groups of one {@link JoinGraph}: one for each set of its inputs that some expression joins. */
final class JoinCluster {
    private final JoinGraph graph;
    private final Memo memo;
    private final JoinCardinality cardinality;
    private final boolean hinted;
    private final Group[] inputs;
    private final Map<Long, Group> joined = new HashMap<>();

    /** Some inputs of a cluster, with one bit for each. */
    record Subset(JoinCluster cluster, long vertices) {
        boolean isWhole() {
            return vertices == cluster.graph.all();
        }
    }

    JoinCluster(JoinCardinality cardinality, Memo memo) {
        this.graph = cardinality.graph();
        this.memo = memo;
        this.cardinality = cardinality;
        this.hinted = graph.leadingJoins().isPresent();
        this.inputs = new Group[graph.size()];
    }

    JoinGraph graph() {
        return graph;
    }

    JoinCardinality cardinality() {
        return cardinality;
    }

    /** Whether a hint has fixed the order. */
    boolean isHinted() {
        return hinted;
    }

    /** Copies the inputs and the given order into the memo, and returns the group of the whole. */
    Group seed() {
        for (int vertex = 0; vertex < inputs.length; vertex++) {
            inputs[vertex] = memo.insert(graph.vertex(vertex).plan());
        }
        add(graph.written(), null);
        return group(graph.all());
    }

    boolean hasInput(Group group) {
        for (Group input : inputs) {
            if (input.current().equals(group)) {
                return true;
            }
        }
        return false;
    }

    boolean hasGroup(long set) {
        return Long.bitCount(set) == 1 || joined.containsKey(set);
    }

    /** Adds all joins of a tree, and says whether any was new. */
    boolean add(JoinTree tree, @Nullable TransformationRule rule) {
        if (!(tree instanceof JoinTree.Pair pair)) {
            return false;
        }
        boolean left = add(pair.left(), rule);
        boolean right = add(pair.right(), rule);
        return addJoin(pair.left().vertices(), pair.right().vertices(), rule) || left || right;
    }

    /** Adds the join of two sets that have groups and may be joined either way round, and says whether it was new. */
    boolean addJoin(long first, long second, @Nullable TransformationRule rule) {
        long set = first | second;
        long left = graph.canJoin(first, second) ? first : second;
        Group leftGroup = group(left);
        Group rightGroup = group(set & ~left);
        GroupExpression expression = new GroupExpression(
                graph.join(left, leftGroup.reference(), set & ~left, rightGroup.reference()),
                List.of(leftGroup, rightGroup));
        expression.setSubset(new Subset(this, set));
        expression.setMadeBy(rule);
        if (joined.containsKey(set)) {
            return memo.add(group(set), expression);
        }
        // Another cluster may have the same inputs.
        Group known = memo.find(expression);
        joined.put(
                set,
                known != null
                        ? known
                        : memo.newGroup(expression, expression.operator().outputs(), cardinality.rows(set)));
        return known == null;
    }

    private Group group(long set) {
        return (Long.bitCount(set) == 1 ? inputs[Long.numberOfTrailingZeros(set)] : requireNonNull(joined.get(set)))
                .current();
    }
}
