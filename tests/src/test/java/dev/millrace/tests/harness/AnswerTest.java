package dev.millrace.tests.harness;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every other test trusts the harness, so it must be seen to notice each kind of difference. */
class AnswerTest {
    @AutoClose
    private final TestDatabase database =
            TestDatabase.inMemory(EngineVariant.DEFAULT, "CREATE TABLE t (a INT) AS VALUES 1, 2");

    AnswerTest() throws SQLException {}

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            SELECT 1 AS v; SELECT 2 AS v
            SELECT 1 AS v; SELECT 1 AS w
            SELECT 1 AS v; SELECT 1L AS v
            VALUES 1.0, 2.00; VALUES 1.00, 2.00
            VALUES 'null', NULL; VALUES 'null', 'null'
            VALUES 1, 1, 2; VALUES 1, 2, 2
            VALUES 1, 2; VALUES 1
            SELECT 1 / 0; SELECT nothing
            SELECT a FROM t WHERE FALSE; SELECT nothing
            """)
    void noticesDifference(String one, String other) {
        Answer expected = Answer.of(database.h2(), one);
        Answer actual = Answer.of(database.h2(), other);
        assertThrows(AssertionError.class, () -> actual.assertSameAs(expected, false, other));
    }

    @Test
    void orderCountsOnlyWhenAsked() {
        Answer ascending = Answer.of(database.h2(), "VALUES 1, 2");
        Answer descending = Answer.of(database.h2(), "VALUES 2, 1");
        descending.assertSameAs(ascending, false, "any order");
        assertThrows(AssertionError.class, () -> descending.assertSameAs(ascending, true, "in order"));
        assertTrue(Sql.isOrdered("SELECT (a) FROM t order by (a)"));
        assertFalse(Sql.isOrdered("SELECT * FROM (SELECT ABS(a) FROM t ORDER BY a)"));
    }

    @Test
    void fallingBackToH2IsNotTakenForTheEngine() throws SQLException {
        database.assertSameInEngine("SELECT SUM(a) FROM t");
        Sql.execute(database.millrace(), "SET MILLRACE mode = off");
        assertThrows(AssertionError.class, () -> database.assertSameInEngine("SELECT SUM(a) FROM t"));
    }
}
