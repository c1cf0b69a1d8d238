package dev.millrace.tests.templates;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.driver.cache.TemplateCache;
import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.TestDatabase;
import java.lang.ref.WeakReference;
import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who shares a template, and what ends it. */
class TemplateLifeTest {
    private static final String JOIN =
            "SELECT c.region, COUNT(*) FROM customer c JOIN orders o ON o.buyer = c.id WHERE o.amount = ? GROUP BY c.region";
    private static final String RANGE =
            "SELECT c.region, COUNT(*) FROM customer c JOIN orders o ON o.buyer = c.id WHERE o.id < ? GROUP BY c.region";

    @AutoClose
    private final TestDatabase database = Shop.create();

    private final TemplateCache templates = database.engine().templates();

    TemplateLifeTest() throws SQLException {}

    @Test
    void anotherConnectionNeitherParsesNorSearches() throws SQLException {
        warmUp(database);
        long readings = templates.readings();
        ConnectionPair other = new ConnectionPair(database.h2(), database.connect(""));
        assertEquals(0, searchesFor(other, JOIN, 11));
        assertEquals(readings, templates.readings());
    }

    @Test
    void newLiteralsNeedNeitherParsingNorSearch() throws SQLException {
        for (int amount = 1; amount < 4; amount++) {
            database.assertSameInEngine(JOIN.replace("?", Integer.toString(amount)));
        }
        assertEquals(0, searchesFor(database, JOIN.replace("?", "/* again */ 17")));
        assertEquals(1, templates.readings());
    }

    @Test
    void writesKeepTheTemplateUntilATableHasGrownMuch() throws SQLException {
        String top = RANGE + " ORDER BY 2 LIMIT 7";
        for (int step = 0; step < 3; step++) {
            Answer.of(database.millrace(), top, 2000 + step);
        }
        warmUp(database);
        database.execute("UPDATE orders SET amount = 11 WHERE id = 5", "INSERT INTO orders (id) VALUES (3001)");
        assertEquals(0, searchesFor(database, JOIN, 11));
        long before = templates.searches();
        assertEquals(5, Answer.of(database.millrace(), top, 2100).rows().size());
        assertEquals(before, templates.searches());
        database.execute("INSERT INTO orders SELECT id + 4000, buyer, amount, price, placed FROM orders");
        assertEquals(1, searchesFor(database, JOIN, 12));
    }

    @Test
    void eachRangeOfSelectivityHasItsOwnTemplate() throws SQLException {
        for (int bound = 2000; bound < 2003; bound++) {
            database.assertSameInEngine(RANGE, bound);
        }
        assertEquals(0, searchesFor(database, RANGE, 2900));
        assertEquals(1, searchesFor(database, RANGE, 20));
        assertEquals(0, searchesFor(database, RANGE, 25));
        assertEquals(0, searchesFor(database, RANGE, 1500));
    }

    @Test
    void literalsStayWhereThePlanNeedsThem() throws SQLException {
        database.execute("CREATE TABLE big AS SELECT x AS id FROM SYSTEM_RANGE(1, 200000)");
        String sql = "SELECT COUNT(*) FROM (SELECT id, 1 AS kind FROM customer UNION ALL SELECT id, 2 FROM orders"
                + " UNION ALL SELECT a.id, 3 FROM big a JOIN big b ON a.id = b.id) x WHERE kind = ?";
        for (int kind : new int[] {1, 2, 4, 5}) {
            Answer.of(database.millrace(), sql, kind);
            Routing.last(database.millrace()).assertEngine(sql);
        }

        assertTrue(database.engine().store().totalBytes() < 100_000, "the branch that no row comes from was read");
    }

    @Test
    void usersShareNothingAndARevokeIsNoticed() throws SQLException {
        database.execute("CREATE USER bob PASSWORD ''", "GRANT SELECT ON customer, orders TO bob");
        warmUp(database);
        ConnectionPair bob = new ConnectionPair(database.connectToH2(";USER=bob"), database.connect(";USER=bob"));
        assertEquals(1, searchesFor(bob, JOIN, 11));
        String sql = JOIN.replace("?", "%d");
        for (int amount = 1; amount < 4; amount++) {
            bob.assertSameInEngine(sql.formatted(amount));
        }
        database.execute("REVOKE SELECT ON orders FROM bob");
        assertEquals("90096", bob.assertSameFailure(sql.formatted(4)).getSQLState());
    }

    @Test
    void oneTextMeansOtherTablesInAnotherSchema() throws SQLException {
        database.execute(
                "CREATE SCHEMA tenant",
                "CREATE TABLE tenant.customer AS SELECT id, name AS region FROM customer",
                "CREATE TABLE tenant.orders AS SELECT * FROM orders WHERE id < 2800");
        ConnectionPair tenant =
                new ConnectionPair(database.connectToH2(";SCHEMA=tenant"), database.connect(";SCHEMA=tenant"));
        warmUp(database);
        warmUp(tenant);
        assertEquals(0, searchesFor(database, JOIN, 11) + searchesFor(tenant, JOIN, 11));
    }

    @Test
    void anotherDatabaseWithTheSameTablesSharesNothing() throws SQLException {
        warmUp(database);
        try (TestDatabase other =
                TestDatabase.at(TestDatabase.newMemoryLocation(), EngineVariant.DEFAULT, database.engine())) {
            other.execute(Shop.TABLES);
            assertEquals(1, searchesFor(other, JOIN, 11));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE customer ALTER COLUMN region SET DATA TYPE DECIMAL(5, 1)",
                "ALTER TABLE customer ALTER COLUMN region SET NOT NULL",
                "ALTER TABLE customer DROP PRIMARY KEY; INSERT INTO customer SELECT * FROM customer WHERE id < 20",
                "ALTER TABLE orders ALTER COLUMN amount RENAME TO old; ALTER TABLE orders ALTER COLUMN id RENAME TO amount",
                "DROP TABLE customer; CREATE VIEW customer AS SELECT DISTINCT buyer AS id, 1 AS region FROM orders"
            })
    void ddlLeadsToANewPlan(String ddl) throws SQLException {
        warmUp(database);
        database.execute(ddl);
        assertEquals(1, searchesFor(database, JOIN, 11));
    }

    @Test
    void aViewIsReadAgainOnceItIsReplaced() throws SQLException {
        for (int step = 0; step < 6; step++) {
            database.assertSameInEngine("SELECT COUNT(*) FROM large WHERE buyer > ?", step);
            database.execute("CREATE OR REPLACE VIEW large AS SELECT * FROM orders WHERE amount > " + 10 * (step / 2));
        }
    }

    @Test
    void templatesCountInTheBudgetAndGoWhenItIsShort() throws SQLException {
        warmUp(database);
        long limit = database.engine().budget().limit();
        database.engine().budget().setLimit(1);
        database.engine().budget().setLimit(limit);
        assertEquals(1, searchesFor(database, JOIN, 11));
    }

    @Test
    void nothingKeepsAClosedDatabaseAlive() throws SQLException, InterruptedException {
        WeakReference<Object> closed = useAnotherDatabase();
        for (int attempt = 0; attempt < 20 && closed.get() != null; attempt++) {
            System.gc();
            Thread.sleep(50);
        }
        assertNull(closed.get());
    }

    private WeakReference<Object> useAnotherDatabase() throws SQLException {
        try (TestDatabase other =
                TestDatabase.at(TestDatabase.newMemoryLocation(), EngineVariant.DEFAULT, database.engine())) {
            other.execute(Shop.TABLES);
            warmUp(other);
            Answer.of(other.millrace(), RANGE + " ORDER BY 2 LIMIT 7", 100);
            return new WeakReference<>(((SessionLocal) ((JdbcConnection) other.h2()).getSession()).getDatabase());
        }
    }

    private static void warmUp(ConnectionPair pair) throws SQLException {
        for (int amount = 1; amount < 4; amount++) {
            pair.assertSameInEngine(JOIN, amount);
        }
    }

    private long searchesFor(ConnectionPair pair, String sql, Object... parameters) throws SQLException {
        long before = templates.searches();
        pair.assertSameInEngine(sql, parameters);
        return templates.searches() - before;
    }
}
