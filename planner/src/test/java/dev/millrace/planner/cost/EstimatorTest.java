package dev.millrace.planner.cost;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ScanNode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Estimates against row counts that follow from how the tables are made. */
class EstimatorTest {
    private final ListedStatistics statistics = new ListedStatistics();

    /** With its key once more as a label, and one of ten colours. */
    private final ScanNode item = statistics.table("item", 1000, key -> key, key -> key % 10);

    /** Twenty for each item. */
    private final ScanNode sale = statistics.table("sale", 20_000, key -> 1 + key % 1000, key -> key % 7);

    /** A fifth of these is for item 1, and about eight are for each other. */
    private final ScanNode review = statistics.table("review", 10_000, EstimatorTest::mostlyFirst);

    private final ScanNode click = statistics.table("click", 5000, EstimatorTest::mostlyFirst);

    @Test
    void filterKeepsWhatItKeepsOfTheSample() {
        assertAbout(100, where(item, 2, 3));
    }

    @Test
    void conditionsOfOneTableAreTriedTogether() {
        Scalar both = Predicates.and(equal(item, 2, 3), compare(item, 1, Operation.LESS, 501));
        assertAbout(50, new FilterNode(item, both));
    }

    @Test
    void noPlanHasLessThanOneRow() {
        assertEquals(1, rows(where(item, 2, 99)));
    }

    @Test
    void conditionWithoutASampleIsJudgedByTheHistogram() {
        Estimator estimator = new Estimator(statistics);
        estimator.rows(sale);
        assertEquals(0.25, estimator.selectivity(compare(sale, 1, Operation.LESS, 250)), 0.04);
    }

    @Test
    void foreignKeyJoinKeepsTheShareOfItsParents() {
        assertAbout(20_000, join(JoinKind.INNER, sale, item, column(sale, 1), column(item, 0)));
        assertAbout(2000, join(JoinKind.INNER, sale, where(item, 2, 3), column(sale, 1), column(item, 0)));
    }

    @Test
    void semiAntiAndLeftJoinsFollowTheirLeftInput() {
        Plan coloured = where(item, 2, 3);
        assertAbout(2000, join(JoinKind.SEMI, sale, coloured, column(sale, 1), column(item, 0)));
        assertAbout(18_000, join(JoinKind.ANTI, sale, coloured, column(sale, 1), column(item, 0)));
        assertAbout(20_000, join(JoinKind.LEFT, sale, coloured, column(sale, 1), column(item, 0)));
    }

    @Test
    void filterOnTheParentIsTriedOnItsFrequentKeys() {
        for (JoinKind kind : List.of(JoinKind.INNER, JoinKind.SEMI)) {
            assertAbout(2000, join(kind, review, where(item, 1, 1), column(review, 1), column(item, 0)));
            assertAbout(8, join(kind, review, where(item, 1, 2), column(review, 1), column(item, 0)));
        }
    }

    @Test
    void keyThatIsFrequentOnBothSidesMultiplies() {
        assertAbout(2000 * 1000 + 999 * 8 * 4, reviewsAndClicks());
    }

    @Test
    void frequentKeyThatAFilterDropsDoesNot() {
        Plan others = new FilterNode(item, compare(item, 1, Operation.GREATER, 1));
        assertAbout(999 * 8 * 4, join(JoinKind.INNER, reviewsAndClicks(), others, column(click, 1), column(item, 0)));
    }

    @Test
    void groupedInputHasEachKeyOnce() {
        Plan clicked = AggregateNode.distinct(click, List.of(column(click, 1)));
        assertAbout(10_000, join(JoinKind.INNER, review, clicked, column(review, 1), column(click, 1)));
    }

    @Test
    void duplicatesThatWillBeRemovedDoNotMultiply() {
        Plan joined = reviewsAndClicks();
        Estimator estimator = new Estimator(statistics);
        estimator.rows(new AggregateNode(
                joined,
                List.of(),
                List.of(new AggregateCall(statistics.newSymbol(), AggregateFunction.MAX, column(click, 0)))));
        assertTrue(estimator.rows(joined) < 60_000, estimator.rows(joined) + " rows");
    }

    @Test
    void everyOrderOfAClusterHasOneEstimate() {
        Plan coloured = where(item, 2, 1);
        Plan clicked = join(JoinKind.INNER, coloured, click, column(item, 0), column(click, 1));
        assertEquals(
                rows(join(JoinKind.INNER, reviewsAndClicks(), coloured, column(review, 1), column(item, 0))),
                rows(join(JoinKind.INNER, review, clicked, column(review, 1), column(item, 0))),
                1);
    }

    @Test
    void groupsAreBoundedByValuesAndByRows() {
        assertAbout(7, AggregateNode.distinct(sale, List.of(column(sale, 2))));
        assertAbout(1000, AggregateNode.distinct(item, List.of(column(item, 1), column(item, 2))));
    }

    @Test
    void allPagesCountAsOneSize() {
        assertEquals(rows(new LimitNode(sale, 0, 5)), rows(new LimitNode(sale, 9000, 5000)));
        assertEquals(5, Estimator.withRealLimits(statistics).rows(new LimitNode(sale, 0, 5)));
    }

    @Test
    void observedJoinRaisesEveryJoinThatContainsIt() {
        Plan coloured = where(item, 2, 3);
        Plan sold = join(JoinKind.INNER, sale, coloured, column(sale, 1), column(item, 0));
        Plan clicked = join(JoinKind.INNER, click, coloured, column(click, 1), column(item, 0));
        Plan all = join(JoinKind.INNER, clicked, sale, column(item, 0), column(sale, 1));
        double clickedBefore = rows(clicked);
        double allBefore = rows(all);
        statistics.observe(sold, 16_000);
        assertAbout(16_000, sold);
        assertAbout(8 * allBefore, all);
        assertEquals(clickedBefore, rows(clicked));
    }

    @Test
    void observedFilterStaysWithinItsTable() {
        statistics.observe(where(item, 2, 3), 5000);
        assertEquals(1000, rows(where(item, 2, 3)));
    }

    private static long mostlyFirst(long key) {
        return key % 5 == 0 ? 1 : 2 + key % 999;
    }

    private Plan reviewsAndClicks() {
        return join(JoinKind.INNER, review, click, column(review, 1), column(click, 1));
    }

    private void assertAbout(double expected, Plan plan) {
        assertEquals(expected, rows(plan), 0.35 * expected);
    }

    private double rows(Plan plan) {
        return new Estimator(statistics).rows(plan);
    }

    private static Plan join(JoinKind kind, Plan left, Plan right, Symbol leftKey, Symbol rightKey) {
        return new JoinNode(kind, left, right, Predicates.equal(leftKey, rightKey));
    }

    private static Plan where(ScanNode table, int position, long value) {
        return new FilterNode(table, equal(table, position, value));
    }

    private static Scalar equal(ScanNode table, int position, long value) {
        return compare(table, position, Operation.EQUAL, value);
    }

    private static Scalar compare(ScanNode table, int position, Operation comparison, long value) {
        return Predicates.compare(comparison, column(table, position), Literal.bigint(value));
    }

    private static Symbol column(ScanNode table, int position) {
        return table.outputs().get(position);
    }
}
