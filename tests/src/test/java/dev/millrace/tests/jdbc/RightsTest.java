package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither a cached plan nor a warm column store lets a user read what H2 would refuse. */
class RightsTest {
    private static final String NOT_ENOUGH_RIGHTS = "90096";
    private static final String BOB = ";USER=bob;PASSWORD=b";
    private static final String TOTAL = "SELECT SUM(pay) FROM salary";

    @AutoClose
    private final TestDatabase database = TestDatabase.reusingResults(
            EngineVariant.DEFAULT,
            "CREATE TABLE salary (id INT PRIMARY KEY, pay INT) AS VALUES (1, 10), (2, 20)",
            "CREATE TABLE staff (id INT PRIMARY KEY) AS VALUES 1, 2",
            "CREATE VIEW low_pay AS SELECT id, pay FROM salary WHERE pay < 15",
            "CREATE VIEW low_ids AS SELECT id FROM low_pay",
            "CREATE ROLE payroll",
            "CREATE USER bob PASSWORD 'b'",
            "GRANT SELECT ON staff TO bob");

    private final ConnectionPair bob = new ConnectionPair(database.connectToH2(BOB), database.connect(BOB));

    RightsTest() throws SQLException {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                TOTAL,
                "SELECT COUNT(*) FROM salary",
                "SELECT id FROM staff WHERE id IN (SELECT id FROM salary WHERE pay > 15)",
                "SELECT id FROM staff UNION SELECT pay FROM salary",
                "SELECT s.id FROM staff s LEFT JOIN salary p ON s.id = p.id",
                "WITH x AS (SELECT pay FROM salary) SELECT MAX(pay) FROM x",
                "SELECT SUM(pay) FROM low_pay"
            })
    void tableThatAnotherUserHasLoadedStaysClosed(String sql) throws SQLException {
        database.assertSameInEngine(sql);
        assertEquals(NOT_ENOUGH_RIGHTS, bob.assertSameFailure(sql).getSQLState());
        assertEquals(
                NOT_ENOUGH_RIGHTS,
                Answer.of(bob.millrace(), "EXPLAIN MILLRACE " + sql).sqlState());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GRANT SELECT ON salary TO bob | REVOKE SELECT ON salary FROM bob
            GRANT SELECT, INSERT ON salary TO bob | REVOKE SELECT ON salary FROM bob
            GRANT SELECT ON salary TO payroll; GRANT payroll TO bob | REVOKE payroll FROM bob
            GRANT SELECT, UPDATE ON SCHEMA public TO bob | REVOKE SELECT ON SCHEMA public FROM bob
            ALTER USER bob ADMIN TRUE | ALTER USER bob ADMIN FALSE
            """)
    void revokeTakesEffectAtOnceUnderACachedPlan(String grant, String revoke) throws SQLException {
        database.execute(grant);
        try (PreparedStatement prepared = bob.millrace().prepareStatement(TOTAL);
                PreparedStatement preparedInH2 = bob.h2().prepareStatement(TOTAL)) {
            assertEquals(List.of("30"), Sql.firstColumn(prepared.executeQuery()));
            bob.assertSameInEngine(TOTAL);
            database.execute(revoke);
            // After a partial REVOKE, H2 goes on answering what it prepared before. The engine must not.
            Answer.of(prepared::executeQuery).assertSameAs(Answer.of(preparedInH2::executeQuery), true, revoke);
            assertEquals("h2", Routing.last(bob.millrace()).route());
            assertEquals(
                    NOT_ENOUGH_RIGHTS,
                    bob.assertSameFailure(TOTAL + " -- the same plan").getSQLState());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"low_pay", "low_ids"})
    void rightOnAViewOpensOnlyTheView(String view) throws SQLException {
        String sql = "SELECT SUM(id) FROM " + view;
        database.execute("GRANT SELECT, INSERT ON " + view + " TO bob");
        bob.assertSameInEngine(sql);
        assertEquals(NOT_ENOUGH_RIGHTS, bob.assertSameFailure(TOTAL).getSQLState());
        database.execute("REVOKE SELECT ON " + view + " FROM bob");
        assertEquals(
                NOT_ENOUGH_RIGHTS,
                bob.assertSameFailure(sql + " -- the same plan").getSQLState());
    }

    @Test
    void onlyAnAdminChangesTheSharedBudget() {
        long limit = database.engine().budget().limit();
        SQLException error =
                assertThrows(SQLException.class, () -> Sql.execute(bob.millrace(), "SET MILLRACE memory = 1"));
        assertEquals("90040", error.getSQLState());
        assertEquals(limit, database.engine().budget().limit());
    }
}
