package dev.millrace.tests.reading;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.driver.h2.embedded.H2Session;
import dev.millrace.driver.h2.remote.RemoteSession;
import dev.millrace.driver.h2.remote.RemoteTransaction;
import dev.millrace.driver.h2.value.QueryParameters;
import dev.millrace.planner.ast.Printer;
import dev.millrace.planner.bind.Binder;
import dev.millrace.planner.catalog.Catalog;
import dev.millrace.planner.catalog.Relation;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.parse.Reading;
import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.type.UnsupportedQueryException;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import dev.millrace.tests.remote.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** H2 confirms the tree of a query, and no tree that means something else. */
class RoundTripTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static final String[] SCHEMA = {
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, s VARCHAR(9))",
        "INSERT INTO t VALUES (1, 2, 3, 'millrace'), (2, 4, NULL, 'sluice')",
        "CREATE TABLE u (a INT, c INT)",
        "CREATE VIEW heads AS SELECT id, SUBSTRING(s FOR 4) AS head FROM t"
    };

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_SERIAL, SCHEMA);

    private final H2Session session = new H2Session(database.h2());

    RoundTripTest() throws SQLException {}

    /** Each is a way in which JSqlParser, left to itself, misreads the text. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            SELECT SUBSTRING(s FOR 4) FROM t; SELECT SUBSTRING(s, 4) FROM t
            SELECT a || b + 1 FROM t; SELECT (a || b) + 1 FROM t
            SELECT -a::VARCHAR FROM t; SELECT (-a)::VARCHAR FROM t
            SELECT 'a' 'b' FROM t; SELECT 'a' AS b FROM t
            SELECT a FROM t UNION SELECT a FROM u LIMIT 1; SELECT a FROM t UNION (SELECT a FROM u LIMIT 1)
            SELECT a FROM t UNION SELECT b FROM t INTERSECT SELECT c FROM u; (SELECT a FROM t UNION SELECT b FROM t) INTERSECT SELECT c FROM u
            SELECT id FROM t WHERE a BETWEEN 0 AND 2 = (b > 1); SELECT id FROM t WHERE a BETWEEN 0 AND 2
            SELECT SUM(a) FILTER (WHERE b > ?) FROM t; SELECT SUM(a) FROM t
            SELECT LAG(b) IGNORE NULLS OVER w FROM t WINDOW w AS (ORDER BY a); SELECT LAG(b) OVER w FROM t WINDOW w AS (ORDER BY a)
            SELECT RANK() OVER w FROM t WINDOW w AS (ORDER BY a DESC); SELECT RANK() OVER w FROM t WINDOW w AS (ORDER BY a)
            SELECT * EXCEPT (b) FROM t; SELECT * FROM t
            SELECT a FROM t ORDER BY a FETCH FIRST 1 ROW WITH TIES; SELECT a FROM t ORDER BY a LIMIT 1
            SELECT COUNT(*) FROM (SELECT DISTINCT ON (a) b FROM t); SELECT COUNT(*) FROM (SELECT DISTINCT b FROM t)
            WITH w AS (SELECT a - b - 1 AS d FROM t) SELECT d FROM w; WITH w AS (SELECT a - (b - 1) AS d FROM t) SELECT d FROM w
            SELECT 1 FROM t LEFT JOIN u JOIN t v ON v.a = u.c ON t.a = u.a; SELECT 1 FROM t LEFT JOIN u ON t.a = u.a JOIN t v ON v.a = u.c
            """)
    void plantedMisreadingIsCaught(String written, String misreadAs) throws SQLException {
        try (TestDatabase remote = SERVER.open(EngineVariant.DEFAULT, SCHEMA)) {
            Catalog onServer = new RemoteSession(remote.h2(), new RemoteTransaction(remote.h2())).newCatalog();
            for (Catalog catalog : List.of(session.newCatalog(), onServer)) {
                assertTrue(catalog.readsAlike(written, printed(written), () -> {}), printed(written));
                assertFalse(catalog.readsAlike(written, printed(misreadAs), () -> {}), printed(misreadAs));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            SELECT SUBSTRING(s FOR 4) FROM t
            SELECT MAX(head) FROM heads
            """)
    void misreadStatementOrViewIsRefused(String sql) throws SQLException {
        database.assertSameInEngine(sql);
        UnsupportedQueryException refusal =
                assertThrows(UnsupportedQueryException.class, () -> bind(sql, tree -> tree.replace(", 1, 4)", ", 4)")));
        assertEquals("not supported by the engine: syntax that H2 reads differently", refusal.getMessage());
    }

    @Test
    void treeThatH2RejectsIsAMisreading() {
        assertFalse(session.newCatalog().readsAlike("SELECT a FROM t", "SELECT a FROM", () -> {}));
    }

    /** The checkpoint is called only when H2 is asked. */
    @Test
    void matchIsRememberedUntilTheSchemaChanges() throws SQLException {
        String natural = "SELECT id FROM t NATURAL JOIN w";
        String cross = "SELECT id FROM t CROSS JOIN w";
        database.execute("CREATE TABLE w (z INT)");
        assertTrue(session.newCatalog().readsAlike(natural, cross, () -> {}));
        AtomicInteger steps = new AtomicInteger();
        assertTrue(session.newCatalog().readsAlike(natural, cross, steps::incrementAndGet));
        assertEquals(0, steps.get());
        database.execute("ALTER TABLE w ADD COLUMN a INT");
        assertFalse(session.newCatalog().readsAlike(natural, cross, () -> {}));
    }

    @Test
    void h2IsSparedTheBulkOfALongList() {
        String items = IntStream.range(-500, 500).mapToObj(Integer::toString).collect(Collectors.joining(", "));
        List<String> trees = new ArrayList<>();
        bind("SELECT id FROM t WHERE a IN (" + items + ") AND b > 0", tree -> {
            trees.add(tree);
            return tree;
        });
        assertEquals(List.of("SELECT \"ID\" FROM \"T\" WHERE ((\"A\" IN (-500, -499)) AND (\"B\" > 0))"), trees);
    }

    @Test
    void viewIsConfirmedForAUserWithoutRightsOnItsTables() throws SQLException {
        database.execute("CREATE USER bob PASSWORD ''", "GRANT SELECT ON heads TO bob");
        try (Connection bob = database.connect(";USER=bob")) {
            ConnectionPair.inOneSession(bob).assertSameInEngine("SELECT MAX(head) FROM heads");
        }
    }

    private static String printed(String sql) {
        return Printer.print(new Reading(sql, Dialect.DEFAULT, () -> {}).query());
    }

    /** Binds as if each tree had been read as the plant changes it. */
    private void bind(String sql, UnaryOperator<String> plant) {
        Catalog real = session.newCatalog();
        Catalog planted = new Catalog() {
            @Override
            public Optional<Relation> find(String schema, String name) {
                return real.find(schema, name);
            }

            @Override
            public Optional<Relation> findOnSearchPath(String name) {
                return real.findOnSearchPath(name);
            }

            @Override
            public boolean readsAlike(String written, String printed, Runnable checkpoint) {
                return real.readsAlike(written, plant.apply(printed), checkpoint);
            }
        };
        new Binder(planted, session.prepare(sql, QueryParameters.NONE).host(), new SymbolAllocator()).bind(sql, 0);
    }
}
