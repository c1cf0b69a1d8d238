package dev.millrace.tests.fuzz;

import dev.millrace.driver.config.ConnectionRequest;
import dev.millrace.driver.jdbc.MillraceConnection;
import dev.millrace.driver.route.Engine;
import dev.millrace.executor.memory.HeapGauge;
import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.store.ColumnStore;
import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;

/** A database of its own, in which questions are put to H2 and to Millrace. */
final class Arena implements AutoCloseable {
    /** H2 timed out, or crashed on a bug of its own. */
    private static final Set<String> GAVE_UP = Set.of("57014", "HY000");
    /** Triage leaves a cheap query to H2, unless its text has a second SELECT. */
    private static final String PAST_TRIAGE = " /* SELECT */ ";

    private final Noise noise = new Noise();
    private final Connection h2;
    private final Connection millrace;

    /** How many rows a segment of the store and a batch of the engine hold. */
    record Sizes(int segment, int batch) {
        static final Sizes DEFAULT = new Sizes(ColumnStore.SEGMENT_ROWS, ExecutionContext.DEFAULT_BATCH_SIZE);

        static Sizes random(Dice dice) {
            return dice.pick(List.of(
                    DEFAULT, new Sizes(4, 3), new Sizes(4, 3), new Sizes(8, 1), new Sizes(16, 8), new Sizes(256, 50)));
        }
    }

    Arena(Sizes sizes) throws SQLException {
        String location = TestDatabase.newMemoryLocation();
        MemoryBudget budget =
                new MemoryBudget(Runtime.getRuntime().maxMemory() / 4, HeapGauge::freeAfterLastCollection);
        Engine engine = new Engine(budget, sizes.segment(), sizes.batch(), noise);
        h2 = DriverManager.getConnection("jdbc:h2:" + location + ";QUERY_TIMEOUT=500;TRACE_LEVEL_FILE=0");
        millrace = MillraceConnection.open(
                ConnectionRequest.parse("jdbc:millrace:h2:" + location + ";QUERY_TIMEOUT=20000", new Properties()),
                () -> engine);
    }

    /** Runs statements in the engine where it can, and returns those that succeeded. */
    List<String> prepare(List<String> statements) throws SQLException {
        tune(Tuning.PLAIN);
        List<String> succeeded = new ArrayList<>();
        for (String sql : statements) {
            try (Statement statement = millrace.createStatement()) {
                statement.execute(sql);
                succeeded.add(sql);
            } catch (SQLException rejected) {
                // Random rows break constraints, and shrinking takes away what a later statement needs.
            }
        }
        return succeeded;
    }

    boolean isEmptyInH2(Question question) {
        Answer answer = Answer.of(h2, question.sql(), question.parameters());
        return answer.failure().isEmpty() && answer.rows().isEmpty();
    }

    Verdict ask(Question question, Tuning tuning) throws SQLException {
        Object[] parameters = question.parameters();
        Answer expected = Answer.of(h2, question.sql(), parameters);
        Answer unlimited = question.openLimit().isEmpty()
                ? expected
                : Answer.of(h2, question.body().sql(), parameters);
        if (GAVE_UP.contains(expected.sqlState()) || !unlimited.sqlState().equals(expected.sqlState())) {
            return new Verdict(Verdict.Kind.NO_ORACLE, "", unlimited.sqlState());
        }
        tune(tuning);
        // A statement that cannot be prepared leaves the record of the query before it, so that must be a harmless one.
        Sql.execute(millrace, "VALUES 1");
        Answer actual = Answer.of(millrace, PAST_TRIAGE + question.sql(), parameters);
        try (Statement statement = millrace.createStatement();
                ResultSet last = statement.executeQuery("SHOW MILLRACE LAST QUERY")) {
            last.next();
            return Judge.of(
                    question, expected, unlimited.rows(), actual, last.getString("ROUTE"), last.getString("REASON"));
        }
    }

    /** The plan under the last tuning. */
    String explain(Question question) {
        return String.join(
                "\n",
                Answer.of(millrace, "EXPLAIN MILLRACE " + question.sql() + PAST_TRIAGE, question.parameters())
                        .rows());
    }

    @Override
    public void close() throws SQLException {
        millrace.close();
        h2.close();
    }

    private void tune(Tuning tuning) throws SQLException {
        noise.setSeed(tuning.noise());
        Sql.execute(millrace, tuning.statements().toArray(String[]::new));
    }
}
