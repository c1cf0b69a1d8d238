package dev.millrace.planner.memo;

import static dev.millrace.planner.memo.Ranges.equal;
import static dev.millrace.planner.memo.Ranges.join;
import static dev.millrace.planner.memo.Ranges.less;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.SortNode;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Duplicates, merges, patterns and enforcers, on three small inputs. */
class MemoTest {
    private final Ranges ranges = new Ranges();
    private final Plan a = ranges.range(1000);
    private final Plan b = ranges.range(100);
    private final Plan c = ranges.range(10);
    private final Plan leftDeep = join(join(a, b, less(a, b)), c, less(b, c));
    private final Plan rightDeep = join(a, join(b, c, less(b, c)), less(a, b));

    @Test
    void aCommutedJoinIsADuplicate() {
        Plan written = join(a, b, equal(a, b));
        Memo memo = ranges.memo(written, true);
        int groups = memo.groups().size();

        assertSame(memo.insert(written), memo.insert(join(b, a, equal(b, a))));
        assertEquals(groups, memo.groups().size());
    }

    @Test
    void otherConditionsKindsAndSidesAreNot() {
        Memo memo = ranges.memo(a, true);
        List<Plan> plans = List.of(
                join(a, b, less(a, b)),
                join(a, b, less(b, a)),
                new JoinNode(JoinKind.LEFT, a, b, less(a, b)),
                new JoinNode(JoinKind.LEFT, b, a, less(a, b)),
                new JoinNode(JoinKind.SEMI, a, b, less(a, b)),
                new FilterNode(new JoinNode(JoinKind.LEFT, a, b, less(a, b)), equal(a, b)),
                new LimitNode(a, 0, 1),
                new LimitNode(a, 0, 2));

        assertEquals(plans.size(), Set.copyOf(Lists.map(plans, memo::insert)).size());
    }

    @Test
    void groupsThatShareAnExpressionMergeAndSoDoTheirParents() {
        Plan first = new LimitNode(leftDeep, 0, 5);
        Plan second = new LimitNode(rightDeep, 0, 5);
        Memo memo = ranges.memo(first, false);
        assertNotSame(memo.insert(first), memo.insert(second));

        Winner winner = new Search(memo).optimize(memo.insert(second), Required.IN_ENGINE);

        assertSame(memo.insert(leftDeep), memo.insert(rightDeep));
        assertSame(memo.insert(first), memo.insert(second));
        assertEquals(cost(ranges.memo(first, false), first, Required.IN_ENGINE), winner.cost(), 1e-6);
    }

    @Test
    void aPatternBindsEachExpressionOfAnInputUnlessItAsksForOne() {
        Plan limit = new LimitNode(leftDeep, 0, 5);
        Memo memo = ranges.memo(limit, false);
        GroupExpression top = memo.insert(limit).logical().get(0);
        Pattern joins = Pattern.of(JoinNode.class);
        assertSame(memo.insert(leftDeep), Pattern.of(LimitNode.class, joins).unexploredBelow(top));
        assertNull(Pattern.of(LimitNode.class, joins.once()).unexploredBelow(top));
        cost(memo, limit, Required.IN_ENGINE);

        assertEquals(List.of(leftDeep, rightDeep), boundInputs(joins, top));
        assertEquals(List.of(leftDeep), boundInputs(joins.once(), top));
        assertEquals(List.of(leftDeep), boundInputs(Pattern.optional(ProjectNode.class, joins.once()), top));
        assertEquals(List.of(rightDeep), boundInputs(Pattern.of(JoinNode.class, Pattern.ANY, joins), top));
        assertEquals(List.of(), boundInputs(Pattern.of(SortNode.class), top));
    }

    @Test
    void aRuleIsAppliedOnceForAllGoals() {
        Memo memo = ranges.memo(leftDeep, false);
        cost(memo, leftDeep, Required.IN_ENGINE);
        int implementations = memo.insert(leftDeep).physical().size();

        cost(memo, leftDeep, Required.partitioned(a.outputs()));

        assertEquals(implementations, memo.insert(leftDeep).physical().size());
    }

    @Test
    void aRepartitionIsEnforcedRightBelowWhoAsksForIt() {
        // Below this join there would be far fewer rows to deal out.
        Plan product = join(a, b, Literal.TRUE);
        Memo memo = ranges.memo(product, true);

        Plan plan = new Search(memo)
                .optimize(memo.insert(product), Required.partitioned(a.outputs()))
                .plan();

        assertTrue(plan instanceof ExchangeNode exchange && exchange.keys().equals(a.outputs()), plan::toString);
        assertEquals(1, Plans.find(plan, ExchangeNode.class).size());
    }

    private static List<Plan> boundInputs(Pattern input, GroupExpression limit) {
        return Lists.map(
                Pattern.of(LimitNode.class, input).bind(limit),
                binding -> binding.plan().inputs().get(0));
    }

    private static double cost(Memo memo, Plan plan, Required required) {
        return new Search(memo).optimize(memo.insert(plan), required).cost();
    }
}
