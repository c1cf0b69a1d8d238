package dev.millrace.tests.grammar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The judge excuses only what SQL leaves open. H2's answer to a second query plays the engine's. */
class OpenChoicesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | SELECT id FROM t FETCH FIRST ROW ONLY | SELECT id FROM t WHERE id = 3
            true  | SELECT id FROM t ORDER BY g | SELECT id FROM t ORDER BY g, id DESC
            true  | SELECT DISTINCT id, g FROM t ORDER BY g | SELECT id, g FROM t ORDER BY g, id DESC
            false | SELECT id FROM t ORDER BY id FETCH FIRST ROW ONLY | SELECT id FROM t WHERE id = 3
            false | SELECT id FROM t ORDER BY id | SELECT id FROM t ORDER BY id DESC
            false | SELECT id FROM t ORDER BY g | SELECT id FROM t WHERE id > 1
            false | SELECT id FROM t ORDER BY g FETCH FIRST ROW WITH TIES | SELECT id FROM t WHERE id = 5 OR id = 1
            false | SELECT id FROM t FETCH FIRST ROW ONLY | SELECT g FROM t WHERE id = 3
            false | SELECT id FROM t | SELECT id / 0 FROM t
            """)
    void anotherAnswerIsExcusedOnlyIfH2CouldVary(boolean open, String query, String other) throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.DEFAULT, Resources.entries("tables.sql").toArray(String[]::new))) {
            OpenChoices choices = new OpenChoices(database.h2());
            database.h2().setAutoCommit(false);
            Answer expected = Answer.of(database.h2(), query);
            Answer actual = Answer.of(database.h2(), other);
            assertNotEquals(expected, actual);
            assertEquals(open, choices.explain(expected, actual, query, Placement.STATEMENT, new Object[0]));
        }
    }
}
