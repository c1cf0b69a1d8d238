package dev.millrace.planner.memo;

import static dev.millrace.planner.memo.Ranges.equal;
import static dev.millrace.planner.memo.Ranges.join;
import static dev.millrace.planner.memo.Ranges.less;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.GreedyJoinOrder;
import dev.millrace.planner.cost.JoinCardinality;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.property.JoinTree;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which join orders get into the memo. */
class JoinOrdersTest {
    private final Ranges ranges = new Ranges();

    /** The numbers of connected pairs are those of Ono and Lohman. */
    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 6})
    void everySplitWithoutAProductIsThereOnce(int size) {
        assertEquals((size * size * size - size) / 6, joins(tree(size, vertex -> vertex - 1, false)));
        assertEquals((size - 1) << (size - 2), joins(tree(size, vertex -> 0, false)));
        assertEquals(((int) Math.pow(3, size) - (2 << size) + 1) / 2, joins(tree(size, vertex -> 0, true)));
    }

    /** Of (a first b) second c, where c is linked to b. Two joins are the written order alone. */
    @ParameterizedTest
    @CsvSource({
        "INNER, LEFT, 4",
        "INNER, SEMI, 4",
        "INNER, ANTI, 4",
        "LEFT, LEFT, 4",
        "LEFT, INNER, 2",
        "LEFT, SEMI, 2",
        "LEFT, ANTI, 2"
    })
    void joinsAssociateAsTheConflictRulesAllow(JoinKind first, JoinKind second, int joins) {
        Plan a = ranges.range(10);
        Plan b = ranges.range(20);
        Plan c = ranges.range(30);

        assertEquals(joins, joins(new JoinNode(second, new JoinNode(first, a, b, less(a, b)), c, less(b, c))));
    }

    @Test
    void leftJoinsDoNotAssociateIfPaddedRowsCanMatch() {
        Plan a = ranges.range(10);
        Plan b = ranges.range(20);
        Plan c = ranges.range(30);
        Scalar nullSafe = Predicates.notDistinct(b.outputs().get(0), c.outputs().get(0));

        assertEquals(2, joins(new JoinNode(JoinKind.LEFT, new JoinNode(JoinKind.LEFT, a, b, less(a, b)), c, nullSafe)));
        assertEquals(2, joins(new JoinNode(JoinKind.LEFT, a, new JoinNode(JoinKind.LEFT, b, c, nullSafe), less(a, b))));
        assertEquals(
                4, joins(new JoinNode(JoinKind.LEFT, a, new JoinNode(JoinKind.LEFT, b, c, less(b, c)), less(a, b))));
    }

    @Test
    void dynamicProgrammingImprovesOnGreedyOrders() {
        int improved = 0;
        for (int seed = 0; seed < 20; seed++) {
            JoinCardinality cluster = new Estimator(ranges).cluster(randomTree(12 + seed, new Random(seed)));
            JoinTree order = GreedyJoinOrder.around(new JoinTree.Leaf(0), cluster);
            Plan greedy = cluster.graph().build(order, input -> input);
            Memo memo = ranges.memo(greedy, true);
            Set<String> rules = new HashSet<>();

            new Search(memo).optimize(memo.insert(greedy), Required.IN_ENGINE).collectRules(rules);

            improved += rules.contains("LinearizeJoins") ? 1 : 0;
        }
        assertTrue(improved > 10, improved + " plans improved");
    }

    /** Each join has a key of its own. */
    private Plan randomTree(int size, Random random) {
        List<Plan> inputs = new ArrayList<>(List.of(ranges.range(100_000)));
        Plan joined = inputs.get(0);
        while (inputs.size() < size) {
            Plan input = ranges.range(100_000 + random.nextInt(400_000));
            List<Symbol> linked = inputs.get(random.nextInt(inputs.size())).outputs();
            Scalar key = new Call(Operation.NEGATE, List.copyOf(linked), SqlType.BIGINT);
            joined = join(joined, input, Predicates.equal(key, input.outputs().get(0)));
            inputs.add(input);
        }
        return joined;
    }

    /** Links each input to an earlier one. With one key, that links all to all. */
    private Plan tree(int size, IntUnaryOperator parent, boolean oneKey) {
        List<Plan> inputs = new ArrayList<>(List.of(ranges.range(50)));
        Plan joined = inputs.get(0);
        for (int vertex = 1; vertex < size; vertex++) {
            Plan input = ranges.range(10L * vertex);
            Plan linked = inputs.get(parent.applyAsInt(vertex));
            joined = join(joined, input, oneKey ? equal(linked, input) : less(linked, input));
            inputs.add(input);
        }
        return joined;
    }

    private int joins(Plan plan) {
        Memo memo = ranges.memo(plan, false);
        new Search(memo).optimize(memo.insert(plan), Required.IN_ENGINE);
        return memo.groups().stream()
                .mapToInt(group -> Lists.filter(group.logical(), expression -> expression.kind() == JoinNode.class)
                        .size())
                .sum();
    }
}
