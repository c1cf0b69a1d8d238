package dev.millrace.tests.reading;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries whose meaning H2 changes by printing them or by keeping its groups stay in H2, and their neighbours do not. */
class QuirksTest {
    private static final String[] SCHEMA = {
        "CREATE TABLE t (id INT PRIMARY KEY, k INT, c1 INT, mark VARCHAR(2), sold DATE)",
        "INSERT INTO t VALUES (1, 1, 0, 'a', '2024-01-05'), (2, 1, 1, 'A', '2024-02-05'), (3, 2, 1, 'b', '2024-02-06')",
        "CREATE VIEW whole AS SELECT * FROM (TABLE t) s"
    };

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `` | same label | SELECT id / 2, COUNT(*) FROM t GROUP BY id / 2, id / 2.
            `` | same label | SELECT k AS "T.ID", COUNT(*) FROM t GROUP BY k, t.id
            `` | same label | SELECT k AS "ID + 1", COUNT(*) FROM t GROUP BY k, id + 1
            ;MODE=PostgreSQL | same label | SELECT EXTRACT(YEAR FROM sold), COUNT(*) n FROM t GROUP BY EXTRACT(YEAR FROM sold), EXTRACT(MONTH FROM sold)
            ;MODE=PostgreSQL | same label | SELECT 'all', COUNT(*) n FROM t GROUP BY id / 2
            ;MODE=PostgreSQL | same label | SELECT k AS "abs", COUNT(*) n FROM t GROUP BY k, ABS(id)
            ;CASE_INSENSITIVE_IDENTIFIERS=TRUE | letter case | SELECT mark = 'a', mark = 'A', COUNT(*) FROM t GROUP BY mark = 'a', mark = 'A'
            ;CASE_INSENSITIVE_IDENTIFIERS=TRUE | letter case | SELECT id, mark = 'a' FROM t ORDER BY mark = 'A', id
            ;CASE_INSENSITIVE_IDENTIFIERS=TRUE | letter case | SELECT DISTINCT ON (mark = 'A') mark = 'a', id FROM t ORDER BY id
            `` | named window | SELECT id, SUM(id) OVER v FROM t WINDOW v AS (ORDER BY id), w AS (ORDER BY id DESC) ORDER BY SUM(id) OVER w
            `` | may lose rows | SELECT * FROM (SELECT * FROM (TABLE t) s) x WHERE id = 1
            `` | may lose rows | SELECT * FROM whole WHERE id = 1
            `` | beyond the select list | SELECT k FROM t GROUP BY k HAVING k > 0 ORDER BY 1, 2
            """)
    void staysInH2(String settings, String reason, String sql) throws SQLException {
        try (TestDatabase database = open(settings)) {
            database.assertSameInH2(sql, reason);
        }
    }

    /** H2 labels a long expression by its position, here as C1. */
    @Test
    void keyWithTheLabelOfALongExpressionStaysInH2() throws SQLException {
        try (TestDatabase database = open("")) {
            database.assertSameInH2("SELECT k" + " + k".repeat(70) + ", COUNT(*) FROM t GROUP BY k, c1", "same label");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT MAX(id) FILTER (WHERE k = 2) - MIN(id) FILTER (WHERE k = 2) + COUNT(*) FROM t GROUP BY k
            SELECT k AS r, COUNT(*) FROM t GROUP BY k HAVING r = 1
            SELECT k + 1 AS r, COUNT(*) FROM t GROUP BY r QUALIFY r > 1
            """)
    void failureOfH2IsKept(String sql) throws SQLException {
        try (TestDatabase database = open("")) {
            database.assertSameFailure(sql);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `` | SELECT SUBSTRING(mark FOR id), SUBSTRING(mark FROM 1 FOR id), SUBSTRING(mark FROM id) FROM t
            `` | SELECT id / 2 AS half, COUNT(*) AS "Row count" FROM t GROUP BY half, t.k, c1 + 1
            `` | SELECT k + 1 AS r, COUNT(*) AS n FROM t GROUP BY k HAVING r > 1 AND n > 0
            `` | SELECT k, MAX(id) FILTER (WHERE k = 2), 100 * COUNT(*) FILTER (WHERE c1 = 1) / COUNT(*) FROM t GROUP BY k
            `` | SELECT MAX(id) FILTER (WHERE k = 2) - MIN(id) FILTER (WHERE k = 2) + COUNT(*) FROM t
            `` | SELECT mark = 'a', mark = 'A', COUNT(*) FROM t GROUP BY mark = 'a', mark = 'A'
            `` | SELECT id::NATIONAL CHAR FROM t
            `` | TABLE t ORDER BY id DESC
            ;MODE=PostgreSQL | SELECT SUM(id) AS total FROM t GROUP BY id / 2
            ;MODE=PostgreSQL | SELECT EXTRACT(YEAR FROM sold), SUM(id) FROM t GROUP BY 1, k
            ;CASE_INSENSITIVE_IDENTIFIERS=TRUE | SELECT mark = 'a', COUNT(*) FROM t WHERE mark <> 'A' GROUP BY MARK = 'a'
            """)
    void neighbourRunsInTheEngine(String settings, String sql) throws SQLException {
        try (TestDatabase database = open(settings)) {
            database.assertSameInEngine(sql);
        }
    }

    private static TestDatabase open(String settings) throws SQLException {
        TestDatabase database = TestDatabase.at(TestDatabase.newMemoryLocation() + settings, EngineVariant.TINY_SERIAL);
        database.execute(SCHEMA);
        return database;
    }
}
