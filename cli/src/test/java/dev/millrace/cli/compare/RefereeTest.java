package dev.millrace.cli.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.cli.Shop;
import dev.millrace.cli.TypeExamples;
import dev.millrace.cli.compare.Verdict.Kind;
import dev.millrace.cli.database.UserDatabase;
import dev.millrace.cli.input.Quoting;
import dev.millrace.cli.input.ScriptStatement;
import dev.millrace.cli.measure.QueryTimer;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Millrace gives no wrong answers on request, so a second query stands in for its answer. */
class RefereeTest {
    private static Shop shop;
    private static UserDatabase database;

    @BeforeAll
    static void open() throws Exception {
        shop = new Shop();
        shop.execute("""
                CREATE TABLE t(id INT PRIMARY KEY, k INT);
                INSERT INTO t VALUES (1, 10), (2, 20), (3, 20), (4, 20), (5, 30);
                CREATE VIEW two AS SELECT id FROM t LIMIT 2""");
        database = shop.open(UserDatabase.Access.READ);
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
        shop.close();
    }

    @ParameterizedTest(name = "{0} answered by {1}")
    @CsvSource(delimiter = '|', textBlock = """
            SELECT id FROM t                                                    | 1 2 3 4 5 | SAME
            SELECT id FROM t                                                    | 5 4 3 2 1 | EQUIVALENT
            SELECT id FROM t                                                    | 1 2 3 4 4 | DIFFERS
            SELECT id FROM t                                                    | 1 2 3 4   | DIFFERS
            SELECT id FROM t ORDER BY id                                        | 1 3 2 4 5 | DIFFERS
            SELECT id, k FROM t ORDER BY 2                                      | 1 4 3 2 5 | EQUIVALENT
            SELECT id, k FROM t ORDER BY k DESC NULLS LAST                      | 4 5 3 2 1 | DIFFERS
            SELECT id, k FROM t ORDER BY k, id                                  | 1 3 2 4 5 | DIFFERS
            SELECT id FROM t ORDER BY t.k + 1                                   | 1 4 2 3 5 | EQUIVALENT
            SELECT id FROM t ORDER BY k                                         | 2 1 3 4 5 | DIFFERS
            SELECT TOP 2 id FROM t                                              | 5 3       | EQUIVALENT
            SELECT TOP 2 id FROM t ORDER BY k                                   | 1 5       | DIFFERS
            SELECT id FROM t LIMIT 2                                            | 5 3       | EQUIVALENT
            SELECT id FROM t LIMIT 2                                            | 3 3       | DIFFERS
            SELECT id FROM t WHERE id < 4 LIMIT 2                               | 1 4       | DIFFERS
            SELECT id, k FROM t ORDER BY k FETCH FIRST 2 ROWS ONLY              | 1 3       | EQUIVALENT
            SELECT id, k FROM t ORDER BY k FETCH FIRST 2 ROWS ONLY              | 1 5       | DIFFERS
            SELECT id, k FROM t WHERE id <> 4 ORDER BY k LIMIT 2                | 1 4       | DIFFERS
            SELECT id FROM t ORDER BY COALESCE(k, 0) LIMIT 2 OFFSET 1           | 4 2       | EQUIVALENT
            SELECT id FROM t ORDER BY COALESCE(k, 0) LIMIT 2 OFFSET 1           | 1 2       | DIFFERS
            SELECT id FROM (SELECT * FROM t LIMIT 2)                            | 4 5       | UNCHECKED
            SELECT id FROM two                                                  | 4 5       | UNCHECKED
            SELECT id FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY k) = 1     | 1 3 5     | UNCHECKED
            """)
    void allowsWhatSqlLeavesOpenAndNothingElse(String query, String ids, Kind expected) throws Exception {
        // H2 cuts through a tie at random.
        Fetched h2 = fetch(query.replaceFirst("(ORDER BY .*) (LIMIT|FETCH)", "$1, id $2"));
        Fetched all = fetch("SELECT " + String.join(", ", h2.labels()) + " FROM t ORDER BY id");
        List<List<Object>> rows = Stream.of(ids.split(" "))
                .map(id -> all.rows().get(Integer.parseInt(id) - 1))
                .toList();

        Verdict verdict = judge(query, h2, new Fetched(h2.columns(), rows, rows.size(), 0, 0));

        assertEquals(expected, verdict.kind(), verdict.detail());
    }

    @ParameterizedTest(name = "{1} and {2} as {0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DOUBLE             | 0.3               | 0.30000000000000004 | EQUIVALENT
            DOUBLE             | 0.3               | 0.300001            | DIFFERS
            DOUBLE             | 0.3               | -0.3                | DIFFERS
            DOUBLE             | 'NaN'             | 'NaN'               | SAME
            INT                | 0                 | NULL                | DIFFERS
            VARCHAR            | 'a'               | 'A'                 | DIFFERS
            VARCHAR_IGNORECASE | 'a'               | 'A'                 | EQUIVALENT
            VARBINARY          | X'01'             | X'01'               | SAME
            TIME(9)            | '10:00:00.0000001' | '10:00:00'         | DIFFERS
            DECFLOAT           | 'NaN'             | 'NaN'               | SAME
            VARCHAR ARRAY      | ARRAY['a, b']     | ARRAY['a', 'b']     | DIFFERS
            CLOB               | REPEAT('a', 99)   | REPEAT('a', 99)     | SAME
            CLOB               | REPEAT('a', 99)   | REPEAT('b', 99)     | DIFFERS
            CLOB               | 'a'               | 'a'                 | SAME
            CLOB               | 'a'               | 'b'                 | DIFFERS
            JAVA_OBJECT        | X'01'             | X'02'               | DIFFERS
            INT ARRAY          | ARRAY[1, NULL]    | ARRAY[1, NULL]      | SAME
            INT ARRAY          | ARRAY[1, 2]       | ARRAY[2, 1]         | DIFFERS
            ROW(a INT, b BLOB) | ROW(1, X'01')     | ROW(1, X'01')       | SAME
            ROW(a INT, b BLOB) | ROW(1, X'01')     | ROW(1, X'02')       | DIFFERS
            """)
    void comparesValuesByTheirContent(String type, String left, String right, Kind expected) throws Exception {
        String query = "SELECT CAST(%s AS " + type + ") v";

        assertEquals(
                expected,
                judge(query.formatted(left), fetch(query.formatted(left)), fetch(query.formatted(right)))
                        .kind());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = TypeExamples.CSV)
    void differenceShowsEveryTypeAsTheShellDoes(String type, String value, String text, boolean quoted)
            throws Exception {
        String query = "SELECT v, ARRAY[v] a, ROW(v, 1) r FROM (SELECT CAST(v AS " + type + ") v FROM (VALUES (1, "
                + value + "), (2, NULL)) t(id, v) WHERE id = %d)";
        String element = quoted ? "'" + text.replace("'", "''") + "'" : text;

        assertEquals(
                Verdict.differs(
                        "row 1 is (%s, [%s], ROW (%2$s, 1)) in H2, and (NULL, [NULL], ROW (NULL, 1)) in Millrace"
                                .formatted(text, element)),
                judge(query.formatted(1), fetch(query.formatted(1)), fetch(query.formatted(2))));
    }

    @Test
    void differenceShowsTheRowOrTheColumns() throws Exception {
        String query = "SELECT id, k FROM t ORDER BY id";

        assertEquals(
                Verdict.differs("row 3 is (3, 20) in H2, and (3, NULL) in Millrace"),
                judge(query, fetch(query), fetch("SELECT id, CASE WHEN id <> 3 THEN k END k FROM t")));
        assertTrue(judge(query, fetch(query), fetch("SELECT id, CAST(k AS BIGINT) k FROM t"))
                .detail()
                .contains("K BIGINT"));
    }

    @Test
    void largeAnswersAreComparedByChecksums() throws Exception {
        int rows = Fetched.MAX_CELLS / 100 + 1;
        String query = "SELECT X" + ", 0 c".repeat(99) + " FROM SYSTEM_RANGE(1, " + rows + ")";
        Fetched h2 = fetch(query);

        assertEquals(List.of(), h2.rows());
        assertEquals(Kind.SAME, judge(query, h2, fetch(query)).kind());
        assertEquals(
                Kind.EQUIVALENT, judge(query, h2, fetch(query + " ORDER BY -X")).kind());
        assertEquals(
                Kind.DIFFERS,
                judge(query, h2, fetch(query.replace("SELECT X", "SELECT GREATEST(X, 2) X")))
                        .kind());
    }

    private static Fetched fetch(String sql) throws SQLException {
        try (QueryTimer timer = new QueryTimer(database.h2(), 0)) {
            return timer.run(sql, Fetched::read).orElseThrow().value();
        }
    }

    private static Verdict judge(String query, Fetched expected, Fetched actual) throws SQLException {
        try (QueryTimer timer = new QueryTimer(database.h2(), 0)) {
            ScriptStatement statement = new ScriptStatement(query, 1, "", Quoting.STANDARD);
            return new Referee(statement, timer, new Definitions(database)).judge(expected, actual);
        }
    }
}
