package dev.millrace.tests.plans;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.JsonPlan;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Estimates of joins between four years of sales and a calendar of a century. */
class KeyReachTest {
    @AutoClose
    private static TestDatabase database;

    @BeforeAll
    static void open() throws SQLException {
        database = TestDatabase.inMemory(
                EngineVariant.DEFAULT,
                "CREATE TABLE calendar (id INT PRIMARY KEY, y INT, weekday INT)",
                "INSERT INTO calendar SELECT x, 1950 + x / 365, MOD(x, 7) FROM SYSTEM_RANGE(0, 36499)",
                "CREATE TABLE sale (sold INT) AS SELECT 50 * 365 + MOD(x * 31, 4 * 365) FROM SYSTEM_RANGE(1, 20000)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            y = 2001; 2500; 10000
            y BETWEEN 2000 AND 2003; 10000; 20000
            weekday = 3; 1400; 5700
            y < 1990; 0; 200
            """)
    void filterKeepsItsShareOfTheKeysInUse(String condition, int least, int most) throws SQLException {
        double rows = JsonPlan.of(
                        database.millrace(), "", "SELECT y FROM sale JOIN calendar ON id = sold WHERE " + condition)
                .operator("Join")
                .number("estimatedRows");

        assertTrue(rows >= least && rows <= most, rows + " rows");
    }
}
