package dev.millrace.cli.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.database.ScratchDatabase;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Session variables make the same text behave differently on the two connections. */
class ScoreboardTest {
    private final StringWriter out = new StringWriter();
    private ScratchDatabase database;

    @BeforeEach
    void open() throws SQLException {
        database = ScratchDatabase.inMemory(1);
    }

    @AfterEach
    void close() throws SQLException {
        database.close();
    }

    @Test
    void aDifferenceFailsTheRun() throws SQLException {
        set(database.h2(), "1.25");
        set(database.millrace(), "1.26");

        assertEquals(1, run("SELECT @x AS x"));
        assertLine("query .* h2 +DIFFERS");
        assertLine("query differs: row 1, column X: expected 1.25 .* but got 1.26 .*");
        assertLine("0 of 1 answers .*");
    }

    @Test
    void warmRunsAreCheckedToo() throws SQLException {
        set(database.h2(), "0");
        set(database.millrace(), "0");

        assertEquals(1, run("SELECT SET(@x, @x + 1) AS x"));
        assertLine("query differs: warm run 1 of Millrace: .*");
    }

    @Test
    void aFailureDoesNotStopTheOthers() throws SQLException {
        assertEquals(1, run("SELECT * FROM missing", "SELECT 1"));
        assertLine("query .* FAILED");
        assertLine("query .* same");
        assertLine("1 of 2 answers .*");
    }

    @Test
    void theCapGivesALowerBoundAndNoVerdict() throws SQLException {
        set(database.h2(), "1000000000000000");
        set(database.millrace(), "10");

        assertEquals(0, run("SELECT SUM(x) FROM SYSTEM_RANGE(1, @x)"));
        assertLine("query +>1,000 ms .* >[0-9,.]+x .* unchecked");
        assertLine("geomean +>1,000 ms .* >[0-9,.]+x");
        assertLine("0 of 1 answers .*");
    }

    private int run(String... texts) throws SQLException {
        List<Query> queries = Arrays.stream(texts)
                .map(sql -> new Query("query", sql, List.of()))
                .toList();
        Scoreboard scoreboard = new Scoreboard(new Terminal(new PrintWriter(out), false), queries);
        scoreboard.run(new SideBySide(database.h2(), database.millrace(), new SideBySide.Limits(0, 1, 1, 0, false)));
        scoreboard.printGeomeans();
        return scoreboard.printVerdict();
    }

    private static void set(Connection connection, String value) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET @x = " + value);
        }
    }

    private void assertLine(String regex) {
        assertTrue(out.toString().lines().anyMatch(line -> line.matches(regex)), regex + " in\n" + out);
    }
}
