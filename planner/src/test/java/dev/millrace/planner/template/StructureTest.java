package dev.millrace.planner.template;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.catalog.TableColumn;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ScanHint;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.type.SqlType;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Structures and pages, without a database. */
class StructureTest {
    @Test
    void structuresCompareSymbolsByNumberAndType() {
        assertEquals(new Structure(scan(SqlType.INTEGER, true)), new Structure(scan(SqlType.INTEGER, true)));
        assertNotEquals(new Structure(scan(SqlType.INTEGER, true)), new Structure(scan(SqlType.BIGINT, true)));
    }

    @Test
    void structuresSeeWhatTheEqualityOfPlansOverlooks() {
        ScanNode scan = scan(SqlType.INTEGER, true);
        assertNotEquals(new Structure(scan), new Structure(scan(SqlType.INTEGER, false)));
        Symbol key = scan.outputs().get(0);
        assertNotEquals(
                new Structure(new SortKey(key, false, true, true)),
                new Structure(new SortKey(key, false, true, false)));
    }

    @Test
    void aPlanForAnyPageGetsTheNumbersOfOne() {
        ScanNode scan = scan(SqlType.INTEGER, true);
        Page page = new Page(20, 10);
        LimitNode any = new LimitNode(scan, page.any().offset(), page.any().count());
        Plan planned = any.withInput(new TopNNode(scan, List.of(), any.end()));
        assertEquals(new LimitNode(new TopNNode(scan, List.of(), 30), 20, 10), Plans.transformUp(planned, page::fill));
    }

    @Test
    void aLimitThatSeemedToCutNothingOffIsRestored() {
        Plan five = new LimitNode(scan(SqlType.INTEGER, true), 0, 5);
        assertEquals(new LimitNode(five, 0, 3), new Page(0, 3).enforce(five));
        assertEquals(five, new Page(0, 5).enforce(five));
    }

    @Test
    void aLimitThatLooksLikeAnyPageIsLeftAlone() {
        Plan huge =
                new LimitNode(scan(SqlType.INTEGER, true), new Page(1, 1).any().offset(), 1);
        assertEquals(huge, Page.of(huge).fill(huge));
    }

    /** A default method that is not passed on would silently change plans. */
    @Test
    void watchedStatisticsPassOnEveryQuestion() throws NoSuchMethodException {
        for (Method question : Statistics.class.getMethods()) {
            assertEquals(
                    WatchedStatistics.class,
                    WatchedStatistics.class
                            .getMethod(question.getName(), question.getParameterTypes())
                            .getDeclaringClass(),
                    question.getName());
        }
    }

    private static ScanNode scan(SqlType type, boolean nullable) {
        BaseTable table = new BaseTable("S", "T", List.of(new TableColumn("A", type, nullable, true)), List.of(), true);
        return new ScanNode(
                table, "T", List.of(new SymbolAllocator().create("A", type)), List.of(0), List.of(), ScanHint.NONE);
    }
}
