package dev.millrace.tests.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.JsonPlan;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Queries whose text or plan is large for the budget. */
class LargeQueryTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.DEFAULT,
            "CREATE TABLE sale (id INT PRIMARY KEY, g INT, d INT, v INT) AS SELECT x, MOD(x, 5), MOD(x, 200), x FROM SYSTEM_RANGE(1, 3000)");

    private final MemoryBudget budget = database.engine().budget();

    LargeQueryTest() throws SQLException {}

    @Test
    void widePlanRunsInSmallerBatches() throws SQLException {
        String pivot = "SELECT g, " + list(200, day -> "SUM(CASE WHEN d <>  " + day + " THEN v * 2 ELSE 0 END)")
                + " FROM sale GROUP BY g";
        long ample = peakBytes(pivot);
        budget.setLimit(ample / 3);
        database.assertSameInEngine(pivot);
        assertTrue(peakBytes(pivot) < ample / 3);
        assertEquals(0, budget.reserved());
    }

    @Test
    void textThatIsTooLongToPlanGoesToH2() throws SQLException {
        String condition = "v + 1 IN (" + list(20_000, Integer::toString) + ")";
        database.execute("CREATE VIEW listed AS SELECT v FROM sale WHERE id < 20 AND " + condition);
        budget.setLimit(1 << 20);
        database.assertSameInH2("SELECT SUM(v) FROM sale WHERE id < 20 AND " + condition, "the setting 'memory'");
        database.assertSameInH2("SELECT SUM(v) FROM listed", "the setting 'memory'");
        assertEquals(0, budget.reserved());
    }

    /** H2 needs twice the memory for each level. The refusal comes in the middle of its preparation. */
    @Test
    void nestingThatH2PreparesOverAndOverCounts() throws SQLException {
        String sql = "SELECT g FROM sale WHERE id < 5";
        for (int level = 0; level < 9; level++) {
            sql = "SELECT g FROM (" + sql + ") x GROUP BY g";
        }
        budget.setLimit(1 << 20);
        database.assertSameInH2(sql, "the setting 'memory'");
        assertEquals(0, budget.reserved());
    }

    private long peakBytes(String sql) throws SQLException {
        return (long) JsonPlan.of(database.millrace(), "ANALYZE", sql).number("analysis.peakBytes");
    }

    private static String list(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
    }
}
