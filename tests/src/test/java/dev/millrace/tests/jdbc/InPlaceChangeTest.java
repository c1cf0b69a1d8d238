package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DDL that keeps H2's table object ends a cached plan too, also on temporary tables, where it moves no counter. */
class InPlaceChangeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT COUNT(*) FROM t WHERE v IS NULL | ALTER TABLE t ALTER COLUMN v DROP NOT NULL; UPDATE t SET v = NULL
            SELECT COUNT(v) FROM t | ALTER TABLE t ALTER COLUMN v SET NULL; UPDATE t SET v = NULL WHERE id = 1
            SELECT id FROM t WHERE id NOT IN (SELECT v FROM t) | ALTER TABLE t ALTER COLUMN v DROP NOT NULL; UPDATE t SET v = NULL
            SELECT g FROM t | ALTER TABLE t ALTER COLUMN g SET NOT NULL; UPDATE t SET g = 5
            SELECT * FROM t | ALTER TABLE t ALTER COLUMN g SET INVISIBLE
            SELECT * FROM t | ALTER TABLE t ALTER COLUMN g RENAME TO h
            SELECT SUM(g) FROM t | ALTER TABLE t ALTER COLUMN g RENAME TO h
            SELECT MAX(s) FROM t | ALTER TABLE t ALTER COLUMN s SET DATA TYPE VARCHAR(20); UPDATE t SET s = 'a longer text'
            SELECT DISTINCT u FROM t | ALTER TABLE t DROP CONSTRAINT one_each; UPDATE t SET u = 1
            SELECT DISTINCT v FROM t | DROP INDEX by_v; UPDATE t SET v = 1
            SELECT DISTINCT id FROM t | ALTER TABLE t DROP PRIMARY KEY; UPDATE t SET id = 1
            SELECT SUM(v) FROM t USE INDEX (by_v) | ALTER INDEX by_v RENAME TO other
            SELECT SUM(v) FROM t USE INDEX (by_v) | DROP INDEX by_v
            SELECT SUM(v) FROM t | ALTER TABLE t RENAME TO other
            SELECT SUM(v) FROM t | DROP TABLE t
            SELECT SUM(v) FROM t | TRUNCATE TABLE t
            """)
    void changeIsSeen(String sql, String change) throws SQLException {
        for (String kind : kindsOfTable(change)) {
            try (TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_SERIAL)) {
                Connection millrace = database.millrace();
                Connection h2 = millrace.unwrap(JdbcConnection.class);
                Sql.execute(
                        h2,
                        "CREATE " + kind + " TABLE t (id BIGINT, g INT, v INT NOT NULL, u INT NOT NULL, s VARCHAR(2))",
                        "ALTER TABLE t ALTER COLUMN id SET NOT NULL",
                        "INSERT INTO t VALUES (1, 1, 10, 1, 'a'), (2, 1, 20, 2, 'b')",
                        "ALTER TABLE t ADD PRIMARY KEY (id)",
                        "ALTER TABLE t ADD CONSTRAINT one_each UNIQUE (u)",
                        "CREATE UNIQUE INDEX by_v ON t (v)");
                Answer before = Answer.of(millrace, sql);
                Routing.last(millrace).assertEngine(sql);
                Sql.execute(h2, change.split(";"));
                Answer actual = Answer.of(millrace, sql);
                // The comment keeps H2 from using a statement that it prepared before the change.
                Answer expected = Answer.of(h2, sql + " -- afresh");
                assertNotEquals(before, expected, "the change must matter");
                actual.assertSameAs(expected, false, kind + ": " + change);
                if (expected.failure().isEmpty()) {
                    Routing.last(millrace).assertEngine(change);
                }
            }
        }
    }

    /** H2 renames no temporary table, and no index of a local one. */
    private static List<String> kindsOfTable(String change) {
        if (change.startsWith("ALTER TABLE t RENAME")) {
            return List.of("");
        }
        return change.startsWith("ALTER INDEX")
                ? List.of("", "GLOBAL TEMPORARY")
                : List.of("", "GLOBAL TEMPORARY", "LOCAL TEMPORARY");
    }
}
