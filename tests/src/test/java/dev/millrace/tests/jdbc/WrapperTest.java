package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.TestDatabase;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The objects that an application holds are Millrace's, lead back to one another, and hide nothing of H2's. */
class WrapperTest {
    private static final String QUERY = "SELECT SUM(a) FROM t";

    @AutoClose
    private final TestDatabase database =
            TestDatabase.inMemory(EngineVariant.DEFAULT, "CREATE TABLE t (a INT) AS VALUES 1, 2");

    private final Connection connection = database.millrace();

    WrapperTest() throws SQLException {}

    /** A default method that is left alone compiles, and silently replaces H2's behaviour. */
    @Test
    void everyJdbcMethodIsOverridden() throws Exception {
        List<String> inherited = new ArrayList<>();
        for (Map.Entry<Class<?>, Wrapper> wrapper : wrappers().entrySet()) {
            for (Method method : wrapper.getKey().getMethods()) {
                Method found = wrapper.getValue().getClass().getMethod(method.getName(), method.getParameterTypes());
                if (found.getDeclaringClass().isInterface()) {
                    inherited.add(method.toString());
                }
            }
        }
        assertEquals(List.of(), inherited);
    }

    @Test
    void everyWayToMakeAStatementLeadsBackToTheConnection() throws Exception {
        List<Method> factories = Arrays.stream(Connection.class.getMethods())
                .filter(method -> Statement.class.isAssignableFrom(method.getReturnType()))
                .toList();
        assertEquals(12, factories.size());
        for (Method factory : factories) {
            try (Statement statement = (Statement) factory.invoke(connection, arguments(factory))) {
                ResultSet result = statement instanceof PreparedStatement prepared
                        ? prepared.executeQuery()
                        : statement.executeQuery(QUERY);
                Routing.last(connection).assertEngine(factory.toString());
                assertSame(statement, result.getStatement());
                assertSame(connection, statement.getConnection());
            }
        }
        assertSame(connection, connection.getMetaData().getConnection());
    }

    @Test
    void resultsOfH2LeadBackToo() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            assertSame(statement, statement.executeQuery("CALL 1").getStatement());
            statement.execute("INSERT INTO t VALUES 3", Statement.RETURN_GENERATED_KEYS);
            assertSame(statement, statement.getGeneratedKeys().getStatement());
        }
    }

    @Test
    void unwrapGivesTheWrapperOrTheObjectOfH2() throws Exception {
        for (Map.Entry<Class<?>, Wrapper> entry : wrappers().entrySet()) {
            Wrapper wrapper = entry.getValue();
            Class<?> ofH2 = Class.forName(JdbcConnection.class.getPackageName() + ".Jdbc"
                    + entry.getKey().getSimpleName());
            assertSame(wrapper, wrapper.unwrap(entry.getKey()));
            assertTrue(wrapper.isWrapperFor(ofH2));
            assertInstanceOf(ofH2, wrapper.unwrap(ofH2));
            assertFalse(wrapper.isWrapperFor(String.class));
            assertThrows(SQLException.class, () -> wrapper.unwrap(String.class));
        }
    }

    /** Frameworks choose their dialect by these. */
    @Test
    void metadataDescribesH2ExceptForTheDriver() throws Exception {
        List<String> different = new ArrayList<>();
        for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
            boolean plain = method.getReturnType().isPrimitive() || method.getReturnType() == String.class;
            if (plain
                    && method.getParameterCount() == 0
                    && !method.invoke(database.h2().getMetaData()).equals(method.invoke(connection.getMetaData()))) {
                different.add(method.getName());
            }
        }
        assertTrue(connection.getMetaData().getDriverName().contains("Millrace"));
        different.removeIf(name -> name.startsWith("getDriver"));
        assertEquals(List.of(), different);
    }

    private Map<Class<?>, Wrapper> wrappers() throws SQLException {
        return Map.of(
                Connection.class, connection,
                DatabaseMetaData.class, connection.getMetaData(),
                Statement.class, connection.createStatement(),
                PreparedStatement.class, connection.prepareStatement(QUERY),
                CallableStatement.class, connection.prepareCall(QUERY),
                ResultSet.class, connection.createStatement().executeQuery(QUERY));
    }

    private static Object[] arguments(Method factory) {
        List<Class<?>> types = List.of(factory.getParameterTypes());
        List<Object> arguments = new ArrayList<>(types.contains(String.class) ? List.of(QUERY) : List.of());
        int options = types.size() - arguments.size();
        if (options == 1) {
            arguments.add(Map.of(
                            int.class,
                            Statement.NO_GENERATED_KEYS,
                            int[].class,
                            new int[0],
                            String[].class,
                            new String[0])
                    .get(types.get(1)));
        } else {
            arguments.addAll(
                    List.of(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, ResultSet.HOLD_CURSORS_OVER_COMMIT)
                            .subList(0, options));
        }
        return arguments.toArray();
    }
}
