package dev.millrace.tests.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Small tables whose figures the tests can work out by hand. */
final class Shop {
    static final int ORDERS = 4096;
    static final int CUSTOMERS = 64;

    /** Order n is of customer n modulo 64, and an eighth of the customers are in each region. */
    static final String REPORT = """
            SELECT c.name, SUM(o.total) AS spent FROM customer c JOIN orders o ON o.customer = c.id \
            WHERE c.region = 'r3' GROUP BY c.name ORDER BY spent DESC LIMIT 5""";

    private Shop() {}

    /** With {@link EngineVariant#SMALL_PARALLEL}, the orders fill 16 segments. */
    static TestDatabase open() throws SQLException {
        return TestDatabase.inMemory(
                EngineVariant.SMALL_PARALLEL, """
                CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR, region VARCHAR) \
                AS SELECT x, 'c' || x, 'r' || MOD(x, 8) FROM SYSTEM_RANGE(0, %d)""".formatted(CUSTOMERS - 1), """
                CREATE TABLE orders (id INT PRIMARY KEY, customer INT, total INT) \
                AS SELECT x, MOD(x, %d), x FROM SYSTEM_RANGE(0, %d)""".formatted(CUSTOMERS, ORDERS - 1));
    }

    /** The one cell of an EXPLAIN. */
    static String text(Connection connection, String explain) throws SQLException {
        List<String> rows = Sql.firstColumn(connection, explain);
        assertEquals(1, rows.size());
        return rows.get(0);
    }
}
