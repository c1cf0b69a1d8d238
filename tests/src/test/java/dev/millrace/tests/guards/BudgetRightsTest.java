package dev.millrace.tests.guards;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.millrace.MillraceDataSource;
import dev.millrace.driver.config.ConnectionRequest;
import dev.millrace.driver.engine.Engine;
import dev.millrace.driver.jdbc.MillraceConnection;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Policies;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import dev.millrace.tests.remote.TestServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.function.UnaryOperator;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The budget belongs to the whole JVM, so only the application and admins set it. */
class BudgetRightsTest {
    private static final String BOB = "CREATE USER bob PASSWORD ''";
    private static final long MEGABYTE = 1 << 20;

    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aUserWithoutRightsIsRefusedAndLeavesNoSession(boolean remote) throws SQLException {
        try (TestDatabase database = open(remote)) {
            long before = database.engine().budget().limit();
            assertRefused(() -> database.connect(";USER=bob;millrace.memory=1"));
            Properties properties = new Properties();
            properties.setProperty("Millrace.Memory", "1");
            ConnectionRequest request = ConnectionRequest.parse(urlForBob(database), properties);
            assertRefused(() -> MillraceConnection.open(request, Policies.BY_ESTIMATES, database::engine));
            assertEquals(before, database.engine().budget().limit());
            assertEquals(
                    List.of(),
                    Sql.firstColumn(
                            database.h2(), "SELECT 1 FROM INFORMATION_SCHEMA.SESSIONS WHERE USER_NAME = 'BOB'"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAdminMaySetItAndAnybodyMayRepeatIt(boolean remote) throws SQLException {
        try (TestDatabase database = open(remote)) {
            database.connect(";millrace.memory=33m");
            Connection bob = database.connect(";USER=bob;millrace.memory=33m");
            assertEquals(33 * MEGABYTE, database.engine().budget().limit());
            assertRefused(() -> Sql.execute(bob, "SET MILLRACE memory = '34m'"));
            database.execute("ALTER USER bob ADMIN TRUE");
            Sql.execute(bob, "SET MILLRACE memory = '34m'");
            assertEquals(34 * MEGABYTE, database.engine().budget().limit());
        }
    }

    @Test
    void theSystemPropertyNeedsNoRightsAndUndoesNoAdminsChange() throws SQLException {
        try (TestDatabase database = open(false)) {
            System.setProperty("millrace.memory", "35m");
            database.connect(";USER=bob");
            assertEquals(35 * MEGABYTE, database.engine().budget().limit());
            Sql.execute(database.millrace(), "SET MILLRACE memory = '36m'");
            database.connect(";USER=bob");
            database.connect(";USER=bob;millrace.memory=35m");
            assertEquals(36 * MEGABYTE, database.engine().budget().limit());
        } finally {
            System.clearProperty("millrace.memory");
        }
    }

    @Test
    void aDataSourcesOwnPropertyNeedsNoRightsButItsUrlDoes() throws SQLException {
        long before = Engine.shared().budget().limit();
        try (TestDatabase database = open(false)) {
            MillraceDataSource direct = new MillraceDataSource();
            direct.setUrl(urlForBob(database));
            direct.setMemory("237m");
            assertEquals("237m", budgetSeenBy(direct.getConnection()));
            direct.setUrl(urlForBob(database) + ";millrace.memory=1");
            assertRefused(direct::getConnection);

            JdbcDataSource h2 = new JdbcDataSource();
            h2.setURL("jdbc:h2:" + database.location());
            h2.setUser("bob");
            MillraceDataSource wrapping = new MillraceDataSource(h2);
            wrapping.setMemory("238m");
            assertEquals("238m", budgetSeenBy(wrapping.getConnection()));
        } finally {
            Engine.shared().budget().setLimit(before);
        }
    }

    @Test
    void aClientsFirstUrlIsTheApplicationsOwn() throws SQLException {
        FreshDriver client = new FreshDriver(UnaryOperator.identity());
        try (TestDatabase database = open(true)) {
            String url = urlForBob(database) + ";millrace.memory=";
            assertEquals("39m", budgetSeenBy(client.connect(url + "39m")));
            assertEquals("39m", budgetSeenBy(client.connect(url + "39m")));
            assertRefused(() -> client.connect(url + "1"));
        }
    }

    private static TestDatabase open(boolean remote) throws SQLException {
        return remote ? SERVER.open(EngineVariant.DEFAULT, BOB) : TestDatabase.inMemory(EngineVariant.DEFAULT, BOB);
    }

    private static String urlForBob(TestDatabase database) {
        return "jdbc:millrace:h2:" + database.location() + ";USER=bob";
    }

    private static void assertRefused(Executable attempt) {
        assertEquals("90040", assertThrows(SQLException.class, attempt).getSQLState());
    }

    /** Closes the connection. */
    private static String budgetSeenBy(Connection connection) throws SQLException {
        try (connection;
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SHOW MILLRACE SETTINGS")) {
            while (rows.next()) {
                if (rows.getString("NAME").equals("memory")) {
                    return rows.getString("VALUE");
                }
            }
            throw new AssertionError("the setting is not shown");
        }
    }
}
