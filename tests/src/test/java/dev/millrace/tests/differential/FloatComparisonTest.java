package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** H2 compares a float with an exact number by the float's printed digits. */
class FloatComparisonTest {
    private static final List<String> CONSTANTS = List.of(
            "0",
            "4",
            "0.1",
            "0.10000000149011612",
            "0.1000000000000000055",
            "0.09999999999999999999",
            "-0.1",
            "16777217",
            "9007199254740993",
            "1e-400",
            "-1e-400",
            "1e400",
            "2e23");

    @Test
    void constantsBetweenNeighbouringFloatsFallOnH2sSide() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_SERIAL, """
                CREATE TABLE t (r REAL, d DOUBLE) AS SELECT v, v FROM (VALUES '0', '4', '0.1', '-0.1', '0.10000001', '0.09999999',
                    '0.10000000000000002', '0.09999999999999999', '16777216', '16777218', '9007199254740992', '9007199254740994',
                    '2e23', '1e-45', 'Infinity', '-Infinity', 'NaN', NULL) s(v)""")) {
            for (String column : List.of("r", "d")) {
                String tests = "SELECT r, d, # < ?1 a, # <= ?1 b, # = ?1 c, # <> ?1 e, # >= ?1 f, ?1 < # g FROM t"
                        .replace("#", column);
                for (String constant : CONSTANTS) {
                    database.assertSameInEngine(tests.replace("?1", "(" + constant + ")"));
                    database.assertSameInEngine(
                            "SELECT r, d FROM t WHERE " + column + " > ?", new BigDecimal(constant));
                }
                String plan = Sql.firstColumn(database.millrace(), "EXPLAIN MILLRACE " + tests.replace("?1", "0.3"))
                        .get(0);
                assertFalse(plan.contains("DECFLOAT"), plan);
            }
        }
    }
}
