package dev.millrace.tests.templates;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages of an open order add up, although their first came from a template that a new planning would not give. */
class TemplatePagingTest {
    private static final String JOIN =
            "SELECT a.id, b.id FROM a JOIN b ON a.k = b.k WHERE a.v < ? AND b.v < ? OFFSET ? ROWS FETCH NEXT ? ROWS ONLY";

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.DEFAULT,
            "CREATE TABLE a (id INT PRIMARY KEY, k INT, v INT) AS SELECT x, MOD(x * 7, 900), MOD(x, 100) FROM SYSTEM_RANGE(1, 3000)",
            "CREATE TABLE b (id INT PRIMARY KEY, k INT, v INT) AS SELECT x, MOD(x * 11, 900), MOD(x, 100) FROM SYSTEM_RANGE(1, 3000)");

    TemplatePagingTest() throws SQLException {}

    /** The template builds on a, which is the smaller side for its own values but the larger for those of the pages. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whateverHappensBetweenPages(boolean writesFirst) throws SQLException {
        Answer.of(database.millrace(), JOIN, 21, 41, 0, 10);
        Answer.of(database.millrace(), JOIN, 20, 40, 0, 10);
        if (writesFirst) {
            database.execute("UPDATE a SET v = 0 WHERE v > 60", "DELETE FROM b WHERE id > 2500");
        }
        Answer whole = Answer.of(database.h2(), JOIN, 40, 20, 0, 1_000_000);
        List<String> rows = new ArrayList<>();
        for (int page = 0; rows.size() < whole.rows().size(); page++) {
            Connection connection = database.connect("");
            rows.addAll(
                    Answer.of(connection, JOIN, 40, 20, rows.size(), 50 << page).rows());
            Routing.last(connection).assertEngine(JOIN);
            // Other values add templates, EXPLAIN plans afresh, and a shortage of memory evicts all.
            Answer.of(connection, JOIN, 90 - page, 2 + page, 0, 10);
            Answer.of(connection, "EXPLAIN MILLRACE " + JOIN, 40, 20, rows.size(), 100 << page);
            if (page % 2 == 1) {
                long limit = database.engine().budget().limit();
                database.engine().budget().setLimit(1);
                database.engine().budget().setLimit(limit);
            }
        }
        new Answer(whole.columns(), rows, Optional.empty()).assertSameAs(whole, false, JOIN);
    }

    @Test
    void laterPagesNeedNoSearch() throws SQLException {
        for (int page = 0; page < 3; page++) {
            Answer.of(database.millrace(), JOIN, 40, 20, 10 * page, 10);
        }
        long searches = database.engine().templates().searches();
        assertEquals(
                25, Answer.of(database.millrace(), JOIN, 40, 20, 30, 25).rows().size());
        assertEquals(searches, database.engine().templates().searches());
    }
}
