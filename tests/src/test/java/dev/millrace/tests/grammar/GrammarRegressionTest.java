package dev.millrace.tests.grammar;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** What only a long run of the generator would find again. */
class GrammarRegressionTest {
    @Test
    void recursiveCteWithMoreNamesThanColumnsStaysInH2() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT)) {
            database.assertSameInH2(
                    "WITH RECURSIVE q(k, v) AS (SELECT 1 UNION ALL SELECT k + 1 FROM q WHERE k < 4) SELECT * FROM q",
                    "more or fewer columns");
        }
    }
}
