package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.millrace.bench.tpch.TpchLoader;
import dev.millrace.bench.tpch.TpchQueries;
import dev.millrace.cli.console.Terminal;
import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.TestDatabase;
import java.io.PrintWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 TPC-H queries at scale 0.01. */
class TpchTest {
    private static TestDatabase database;
    private static List<Connection> engines;

    @BeforeAll
    static void load() throws SQLException {
        database = TestDatabase.inMemory(EngineVariant.DEFAULT);
        try (Terminal silent = Terminal.of(new PrintWriter(Writer.nullWriter()))) {
            new TpchLoader(database.h2(), silent).load(0.01);
        }
        engines = List.of(
                database.millrace(),
                database.through(EngineVariant.SMALL_PARALLEL).millrace());
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    static IntStream queryNumbers() {
        return IntStream.rangeClosed(1, TpchQueries.COUNT);
    }

    @ParameterizedTest(name = "Q{0}")
    @MethodSource("queryNumbers")
    void engineGivesTheAnswerOfH2(int number) throws SQLException {
        String sql = TpchQueries.query(number).sql();
        // H2 misses the join key that all branches of Q19's OR share, and would try every pair of rows.
        Answer expected = Answer.of(
                database.h2(), number == 19 ? sql.replace("WHERE", "WHERE p_partkey = l_partkey AND (") + ")" : sql);
        assertFalse(expected.rows().isEmpty(), () -> "H2 has no rows: " + expected.failure());
        for (Connection engine : engines) {
            Answer.of(engine, sql).assertSameAs(expected, true, sql);
            Routing.last(engine).assertEngine(sql);
        }
        database.assertRunsWereMerged();
    }
}
