package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.H2UrlDriver;
import dev.millrace.MillraceDataSource;
import dev.millrace.MillracePool;
import dev.millrace.driver.config.Setting;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcConnectionPool;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in other than DriverManager. */
class DataSourceTest {
    private static final String SUM = "SELECT SUM(a) FROM t";

    private final String url = "jdbc:h2:" + TestDatabase.newMemoryLocation();
    private final MillraceDataSource source = new MillraceDataSource();

    @AutoClose
    private final Connection owner = DriverManager.getConnection(url, "ann", "secret");

    @AutoClose
    private final HikariDataSource pool = new HikariDataSource();

    DataSourceTest() throws SQLException {
        Sql.execute(owner, "CREATE TABLE t (a INT) AS VALUES 1, 2");
        source.setMode("engine");
        pool.setJdbcUrl(url);
        pool.setUsername("ann");
        pool.setPassword("secret");
        pool.setMaximumPoolSize(1);
    }

    @Test
    void unregisteredDriverTakesH2sUrlAndDriverManagerNeverFindsIt() throws SQLException {
        H2UrlDriver driver = new H2UrlDriver();
        try (Connection connection = driver.connect(url + ";USER=ann;PASSWORD=secret;millrace.mode=engine", null)) {
            assertSum("3", connection);
        }
        assertTrue(driver.acceptsURL("jdbc:millrace:h2:mem:"));
        assertNull(driver.connect("jdbc:other:db", null));
        assertTrue(DriverManager.drivers().noneMatch(H2UrlDriver.class::isInstance));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:h2:", "jdbc:millrace:h2:"})
    void beanTakesEitherUrl(String scheme) throws SQLException {
        source.setUrl(url.replace("jdbc:h2:", scheme));
        source.setUser("ann");
        source.setPassword("secret");
        assertSum("3", source);
        Sql.execute(owner, "CREATE USER bob PASSWORD 'other'");
        try (Connection connection = source.getConnection("bob", "other")) {
            assertEquals("BOB", connection.getMetaData().getUserName());
        }
    }

    @Test
    void everySettingReachesTheConnection() {
        source.setUrl(url);
        Map<String, Consumer<String>> setters = Map.of(
                "mode", source::setMode,
                "memory", source::setMemory,
                "disable", source::setDisable,
                "materialize", source::setMaterialize,
                "unknown", value -> source.setSetting("UNKNOWN", value));
        setters.forEach((name, setter) -> {
            setter.accept("((");
            assertRefused(name, source);
            setter.accept(null);
        });
        source.setSlowQueryMs(-1);
        assertRefused("slow_query_ms", source);
        source.setSlowQueryMs(0);
        source.setThreads(0);
        assertRefused("threads", source);
    }

    /** A container cannot call setSetting. */
    @Test
    void everySettingIsABeanProperty() {
        for (Setting setting : Setting.values()) {
            String setter = "set" + setting.key().replace("_", "");
            assertTrue(
                    Stream.of(MillraceDataSource.class.getMethods())
                            .anyMatch(method -> method.getName().equalsIgnoreCase(setter)),
                    setter);
        }
    }

    @Test
    void incompleteOrContradictoryBeanSaysWhatIsWrong() {
        assertRefused("needs a url or a dataSource", source);
        source.setUrl("jdbc:other:ann:hunter2@db");
        assertFalse(assertRefused("\"jdbc:other:\"", source).contains("hunter2"));
        source.setDataSource(pool);
        assertRefused("both", source);
        assertNull(pool.getHikariPoolMXBean(), "no connection was borrowed");
        source.setUrl(null);
        source.setUser("ann");
        assertRefused("HikariDataSource takes no user and password", source);
    }

    @Test
    void wrapsH2sOwnDataSourceAndPool() throws SQLException {
        JdbcDataSource plain = new JdbcDataSource();
        plain.setURL(url);
        plain.setUser("ann");
        plain.setPassword("secret");
        source.setDataSource(plain);
        assertSum("3", source);
        assertSame(plain, source.unwrap(JdbcDataSource.class));
        assertFalse(source.isWrapperFor(HikariDataSource.class));

        JdbcConnectionPool ofH2 = JdbcConnectionPool.create(plain);
        source.setDataSource(ofH2);
        assertSum("3", source);
        assertSum("3", source);
        assertEquals(0, ofH2.getActiveConnections());
        ofH2.dispose();
        assertEquals(List.of("1"), Sql.firstColumn(owner, "SELECT COUNT(*) FROM INFORMATION_SCHEMA.SESSIONS"));
    }

    @Test
    void borrowedConnectionGoesBackToThePoolAndKeepsItsState() throws SQLException {
        source.setDataSource(pool);
        Connection first = source.getConnection();
        PreparedStatement leaked = first.prepareStatement(SUM);
        ResultSet result = leaked.executeQuery();
        assertSame(result, leaked.getResultSet());
        result.getStatement().getConnection().close();
        first.close();
        assertEquals(0, pool.getHikariPoolMXBean().getActiveConnections());
        assertThrows(SQLException.class, leaked::executeQuery);
        assertThrows(SQLException.class, first::createStatement);
        try (Connection second = source.getConnection()) {
            Routing.last(second).assertEngine("the first borrower's query");
        }
    }

    @Test
    void poolStillRollsBackWhatABorrowerLeaves() throws SQLException {
        pool.setAutoCommit(false);
        source.setDataSource(pool);
        try (Connection connection = source.getConnection()) {
            Sql.execute(connection, "INSERT INTO t VALUES 4");
            assertSum("7", connection);
        }
        assertSum("3", source);
    }

    /** The pool has seen no statement run, and would leave the transaction open. */
    @Test
    void nextBorrowerDoesNotInheritTheSnapshotOfAnEngineQuery() throws SQLException {
        pool.setAutoCommit(false);
        pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
        source.setDataSource(pool);
        assertSum("3", source);
        Sql.execute(owner, "INSERT INTO t VALUES 4");
        assertSum("7", source);
    }

    @Test
    void cancelReachesTheEngineThroughThePoolsStatement() throws Exception {
        Sql.execute(owner, "CREATE TABLE big AS SELECT x FROM SYSTEM_RANGE(1, 10000)");
        source.setDataSource(pool);
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            FutureTask<Boolean> run = new FutureTask<>(() ->
                    statement.execute("SELECT COUNT(*) FROM big a, big b, big c WHERE MOD(a.x * b.x + c.x, 7) = 1"));
            new Thread(run).start();
            while (!run.isDone()) {
                Thread.sleep(100);
                statement.cancel();
            }
            assertInstanceOf(
                    SQLException.class, assertThrows(Exception.class, run::get).getCause());
            Routing.last(connection).assertEngine("the cancelled query");
        }
    }

    @Test
    void connectionsThatThePoolRetiresAreForgotten() throws SQLException {
        source.setDataSource(pool);
        List<WeakReference<Connection>> retired = new ArrayList<>();
        for (int round = 0; round < 10; round++) {
            try (Connection connection = source.getConnection()) {
                assertSum("3", connection);
                retired.add(new WeakReference<>(connection.unwrap(JdbcConnection.class)));
            }
            pool.getHikariPoolMXBean().softEvictConnections();
        }
        System.gc();
        assertTrue(retired.stream().filter(reference -> reference.get() == null).count() >= 5);
    }

    @Test
    void sourceOfMillraceConnectionsIsNotWrappedTwice() throws SQLException {
        pool.setJdbcUrl(url.replace("jdbc:", "jdbc:millrace:") + ";millrace.mode=engine");
        assertSum("3", new MillraceDataSource(pool));
    }

    @Test
    void connectionToAnotherDatabaseIsRefusedAndClosed() {
        SQLException closing = new SQLException("closing fails too");
        Connection foreign = stub(Connection.class, (self, method, arguments) -> {
            if (method.getName().equals("close")) {
                throw closing;
            }
            return false;
        });
        source.setDataSource(stub(DataSource.class, (self, method, arguments) -> foreign));
        SQLException error = assertThrows(SQLException.class, source::getConnection);
        assertTrue(error.getMessage().contains("unwrap to H2's"), error.getMessage());
        assertArrayEquals(new Throwable[] {closing}, error.getSuppressed());
    }

    @Test
    void poolInOneCallIsAdjustableAndRaisesH2sRefusal() throws SQLException {
        try (HikariDataSource opened = MillracePool.open(
                url + ";millrace.mode=engine", "ann", "secret", config -> config.setMaximumPoolSize(3))) {
            assertSum("3", opened);
            assertEquals(3, opened.getMaximumPoolSize());
        }
        assertEquals(
                "90113",
                assertThrows(SQLException.class, () -> MillracePool.open(url + ";NO_SUCH=1", "ann", "secret"))
                        .getSQLState());
    }

    @Test
    void poolInOneCallHonoursThePasswordAndPropertiesOfItsConfiguration() throws SQLException {
        try (HikariDataSource opened = MillracePool.open(url, "ann", null, config -> {
                    config.setPassword("secret");
                    config.addDataSourceProperty("millrace.mode", "engine");
                    config.addDataSourceProperty("LOCK_TIMEOUT", 1234);
                });
                Connection connection = opened.getConnection()) {
            assertSum("3", connection);
            assertEquals(List.of("1234"), Sql.firstColumn(connection, "CALL LOCK_TIMEOUT()"));
            assertEquals("ann", opened.getUsername());
        }
    }

    private static <T> T stub(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(DataSourceTest.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static String assertRefused(String named, DataSource source) {
        String message = assertThrows(SQLException.class, source::getConnection).getMessage();
        assertTrue(message.toLowerCase(Locale.ROOT).contains(named.toLowerCase(Locale.ROOT)), message);
        return message;
    }

    private static void assertSum(String expected, DataSource source) throws SQLException {
        try (Connection connection = source.getConnection()) {
            assertSum(expected, connection);
        }
    }

    private static void assertSum(String expected, Connection connection) throws SQLException {
        assertEquals(List.of(expected), Sql.firstColumn(connection, SUM));
        Routing.last(connection).assertEngine(SUM);
    }
}
