package dev.millrace.tests.routing;

import dev.millrace.driver.config.ConnectionRequest;
import dev.millrace.driver.engine.Engine;
import dev.millrace.driver.jdbc.MillraceConnection;
import dev.millrace.tests.harness.Policies;
import dev.millrace.tests.harness.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;

/** A short-lived application: it runs the queries that {@link QuickQueryTest} expects never to be parsed. */
final class SmallQueries {
    static final String[] SCHEMA = {
        "CREATE TABLE region (id INT PRIMARY KEY, name VARCHAR) AS SELECT x, 'r' || x FROM SYSTEM_RANGE(0, 9)",
        "CREATE TABLE customer (id INT PRIMARY KEY, region INT) AS SELECT x, MOD(x, 10) FROM SYSTEM_RANGE(0, 2999)",
        "CREATE TABLE orders (id INT PRIMARY KEY, buyer INT REFERENCES customer, state INT, total INT)"
                + " AS SELECT x, MOD(x * 7, 3000), MOD(x, 3), MOD(x, 97) FROM SYSTEM_RANGE(1, 24000)",
        "CREATE INDEX ON orders (state)",
        "CREATE VIEW sale AS SELECT o.id, o.total, c.region FROM orders o JOIN customer c ON c.id = o.buyer",
        "ANALYZE"
    };

    static final List<String> QUERIES = List.of(
            "SELECT 1",
            "VALUES 1",
            "SELECT COUNT(*) FROM orders",
            "SELECT * FROM orders WHERE id = 7",
            "SELECT * FROM orders WHERE id IN (7, 8, 9)",
            "SELECT * FROM sale WHERE id = 7",
            "SELECT state, SUM(total) FROM orders WHERE buyer = 7 GROUP BY state",
            "SELECT * FROM orders o JOIN customer c ON c.id = o.buyer JOIN region r ON r.id = c.region"
                    + " LEFT JOIN orders n ON n.id = o.id + 1 WHERE o.id = 7",
            "SELECT id, (SELECT SUM(total) FROM orders WHERE buyer = c.id) FROM customer c WHERE id = 7",
            "SELECT * FROM customer c WHERE id = 7 AND EXISTS (SELECT 1 FROM orders WHERE buyer = c.id)",
            "SELECT id FROM customer WHERE id = 7 UNION SELECT id FROM region",
            "SELECT * FROM orders WHERE id > 500 ORDER BY id LIMIT 20",
            "SELECT * FROM orders WHERE total = 5 FETCH FIRST 10 ROWS ONLY",
            "SELECT table_name FROM information_schema.tables WHERE table_name = 'SALE'");

    private SmallQueries() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection plain = open("plain");
                Connection prepared = open("prepared")) {
            for (String query : QUERIES) {
                Sql.execute(plain, query);
                prepared.prepareStatement(query).executeQuery().close();
            }
        }
    }

    private static Connection open(String name) throws SQLException {
        Connection connection = MillraceConnection.open(
                ConnectionRequest.parse("jdbc:millrace:h2:mem:" + name, new Properties()),
                Policies.INSTANT,
                Engine::shared);
        Sql.execute(connection, SCHEMA);
        return connection;
    }
}
