package dev.millrace.tests.differential;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A table t of every pair (a, b) of two types' samples, over which the engine must compute as H2's evaluator does. */
final class ExpressionTable implements AutoCloseable {
    /** Each failing row needs a query of its own, so only some are tried. */
    private static final int FAILURES_TRIED = 3;

    private final TestDatabase database;
    private final List<String> ids;
    private final Random random = new Random(1);

    ExpressionTable(TypeSample left, TypeSample right) throws SQLException {
        database = TestDatabase.inMemory(EngineVariant.TINY_SERIAL, left.table("l"));
        database.execute(right.table("r"));
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, a " + left.type() + ", b " + right.type() + ")",
                "INSERT INTO t SELECT l.id * 100 + r.id, l.a, r.a FROM l, r");
        ids = Sql.firstColumn(database.h2(), "SELECT id FROM t");
    }

    TestDatabase database() {
        return database;
    }

    /** The engine gives H2's value for each row that has one, and does not make one up for the others. */
    void assertSameValues(String expression) throws SQLException {
        String query = "SELECT id, " + expression + " AS v FROM t";
        List<String> failing = failingRows(query);
        database.assertSameInEngine(
                failing.isEmpty() ? query : query + " WHERE id NOT IN (" + String.join(", ", failing) + ")");
        Collections.shuffle(failing, random);
        for (String id : failing.subList(0, Math.min(FAILURES_TRIED, failing.size()))) {
            database.assertSameFailure(query + " WHERE id = " + id);
        }
    }

    /** A condition has other code when it selects rows than when it is a value. */
    void assertSameSelection(String condition) throws SQLException {
        database.assertSameInEngine("SELECT id FROM t WHERE " + condition);
    }

    @Override
    public void close() throws SQLException {
        database.close();
    }

    private List<String> failingRows(String query) throws SQLException {
        List<String> failing = new ArrayList<>();
        try (PreparedStatement oneRow = database.h2().prepareStatement(query + " WHERE id = ?")) {
            for (String id : ids) {
                oneRow.setInt(1, Integer.parseInt(id));
                if (Answer.of(oneRow::executeQuery).failure().isPresent()) {
                    failing.add(id);
                }
            }
        }
        return failing;
    }
}
