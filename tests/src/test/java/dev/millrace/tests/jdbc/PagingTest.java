package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Paging through a query whose order is open neither repeats nor loses a row, although the store warms up on the way
 * and each page comes from another connection with another number of threads.
 */
class PagingTest {
    private static final List<String> QUERIES = List.of(
            "SELECT id FROM orders WHERE amount > 10",
            "SELECT id FROM orders WHERE indexed BETWEEN 10 AND 40",
            "SELECT id, amount FROM orders ORDER BY amount",
            "SELECT o.id, c.id FROM orders o JOIN customer c ON o.buyer = c.id WHERE c.region < 3",
            "SELECT o.id, c.id FROM orders o LEFT JOIN customer c ON o.buyer = c.id",
            "SELECT c.id, o.id FROM customer c LEFT JOIN orders o ON o.buyer = c.id AND o.amount < 20",
            "SELECT c.id, o.id FROM customer c LEFT JOIN orders o ON o.buyer = c.id ORDER BY c.region",
            "SELECT id FROM customer c WHERE NOT EXISTS (SELECT 1 FROM orders WHERE buyer = c.id AND amount < 5)",
            "SELECT buyer, COUNT(*) FROM orders GROUP BY buyer",
            // H2 keeps the first values that it meets and then sorts them, so it pages only if they ascend.
            "SELECT DISTINCT id / 7 FROM orders WHERE amount > 0",
            "SELECT DISTINCT indexed FROM orders",
            "SELECT * FROM (SELECT DISTINCT buyer, amount FROM orders) x",
            "SELECT id FROM customer UNION ALL SELECT -id FROM orders",
            "SELECT buyer FROM orders UNION SELECT id FROM customer");

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.SMALL_PARALLEL,
            "CREATE TABLE customer (id INT PRIMARY KEY, region INT) AS SELECT x, MOD(x, 5) FROM SYSTEM_RANGE(1, 200)",
            "CREATE TABLE orders (id INT PRIMARY KEY, buyer INT, amount INT, indexed INT) AS SELECT"
                    + " x, MOD(x * 37, 151) * 2, MOD(x * 13, 50), MOD(x * 29, 97) FROM SYSTEM_RANGE(1, 2500)",
            "CREATE INDEX ON orders (indexed)");

    PagingTest() throws SQLException {}

    private interface Pager {
        List<String> page(Connection connection, int offset, int size) throws SQLException;
    }

    static List<Arguments> modesAndQueries() {
        List<Arguments> arguments = new ArrayList<>();
        for (String query : QUERIES) {
            arguments.add(Arguments.of("engine", query));
            // Cost may choose H2, which picks among the ties of an ORDER BY at random.
            if (!Sql.isOrdered(query)) {
                arguments.add(Arguments.of("auto", query));
            }
        }
        return arguments;
    }

    @ParameterizedTest
    @MethodSource("modesAndQueries")
    void byOffset(String mode, String query) throws SQLException {
        assertPagesAddUp(
                mode,
                query,
                (connection, offset, size) -> Answer.of(connection, query + " LIMIT " + size + " OFFSET " + offset)
                        .rows());
    }

    @ParameterizedTest
    @MethodSource("modesAndQueries")
    void byBoundOffset(String mode, String query) throws SQLException {
        assertPagesAddUp(
                mode,
                query,
                (connection, offset, size) -> Answer.of(
                                connection, query + " OFFSET ? ROWS FETCH NEXT ? ROWS ONLY", offset, size)
                        .rows());
    }

    /** As frameworks page without a dialect: they raise the row limit, and skip what they have had. */
    @ParameterizedTest
    @MethodSource("modesAndQueries")
    void byMaxRows(String mode, String query) throws SQLException {
        assertPagesAddUp(mode, query, (connection, offset, size) -> {
            try (PreparedStatement statement = connection.prepareStatement(query)) {
                statement.setMaxRows(offset + size);
                return Answer.of(statement::executeQuery).rows().stream()
                        .skip(offset)
                        .toList();
            }
        });
    }

    private void assertPagesAddUp(String mode, String query, Pager pager) throws SQLException {
        Answer whole = Answer.of(database.h2(), query);
        assertTrue(whole.rows().size() > 50, "too few rows to page through");
        List<Connection> connections = List.of(
                database.connect(";millrace.threads=1;millrace.mode=" + mode),
                database.connect(";millrace.threads=4;millrace.mode=" + mode));
        List<String> rows = new ArrayList<>();
        // The pages grow, so that a plan chosen for the limit would change along the way.
        for (int page = 0; rows.size() < whole.rows().size(); page++) {
            int size = 2 << (2 * page);
            Connection connection = connections.get(page % 2);
            List<String> next = pager.page(connection, rows.size(), size);
            Routing routing = Routing.last(connection);
            assertEquals(Math.min(size, whole.rows().size() - rows.size()), next.size(), routing.toString());
            if (mode.equals("engine")) {
                routing.assertEngine(query);
            }
            rows.addAll(next);
            Sql.execute(database.millrace(), "SELECT * FROM orders", "SELECT * FROM customer");
        }
        new Answer(whole.columns(), rows, Optional.empty()).assertSameAs(whole, false, query);
    }
}
