package dev.millrace.tests.jdbc;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.MillraceDataSource;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URL;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every method of JDBC, default methods too, reaches the same method of the wrapped object with the same arguments, and
 * returns its value. The wrapped objects are recorders that unwrap to H2's, as those of a pool do.
 */
class ForwardingTest {
    private static final Set<String> ANSWERED_BY_MILLRACE = Set.of(
            "unwrap",
            "isWrapperFor",
            "DatabaseMetaData.getConnection",
            "getDriverName",
            "getDriverVersion",
            "getDriverMajorVersion",
            "getDriverMinorVersion");

    @AutoClose
    private final Connection h2 = DriverManager.getConnection("jdbc:h2:mem:");

    private final Map<Class<?>, Object> ofH2 = new HashMap<>();
    private final List<Call> calls = new ArrayList<>();
    private boolean flag;

    private record Call(String name, List<Class<?>> types, List<Object> arguments, Object result) {}

    ForwardingTest() throws SQLException {
        Statement plain = h2.createStatement();
        PreparedStatement prepared = h2.prepareStatement("SELECT 1");
        CallableStatement callable = h2.prepareCall("SELECT 1");
        prepared.execute();
        callable.execute();
        ofH2.putAll(Map.of(
                Connection.class, h2,
                DatabaseMetaData.class, h2.getMetaData(),
                Statement.class, plain,
                PreparedStatement.class, prepared,
                CallableStatement.class, callable,
                ResultSet.class, plain.executeQuery("SELECT 1")));
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Connection.class,
                DatabaseMetaData.class,
                Statement.class,
                PreparedStatement.class,
                CallableStatement.class,
                ResultSet.class
            })
    void everyMethodIsForwarded(Class<?> type) throws Exception {
        Object wrapper = wrapper(type);
        int checked = 0;
        for (Method method : type.getMethods()) {
            if (ANSWERED_BY_MILLRACE.contains(method.getName())
                    || ANSWERED_BY_MILLRACE.contains(type.getSimpleName() + "." + method.getName())) {
                continue;
            }
            for (boolean value : new boolean[] {false, true}) {
                flag = value;
                assertForwarded(wrapper, method);
            }
            checked++;
        }
        assertTrue(checked > 50, checked + " methods");
    }

    private void assertForwarded(Object wrapper, Method method) throws Exception {
        List<Class<?>> types = List.of(method.getParameterTypes());
        List<Object> arguments = new ArrayList<>();
        for (Class<?> parameter : types) {
            arguments.add(sample(parameter, arguments.size() + 1));
        }
        calls.clear();
        Object result = method.invoke(wrapper, arguments.toArray());
        Call call = calls.stream()
                .filter(made ->
                        made.name().equals(method.getName()) && made.types().equals(types))
                .findFirst()
                .orElseThrow(() -> new AssertionError(method + " is not forwarded"));
        assertEquals(arguments, call.arguments(), method.toString());
        if (!ofH2.containsKey(method.getReturnType())) {
            assertEquals(call.result(), result, method.toString());
        }
    }

    private Object wrapper(Class<?> type) throws SQLException {
        Connection connection = new MillraceDataSource(
                        proxy(DataSource.class, (self, method, arguments) -> recorder(Connection.class)))
                .getConnection();
        return Map.of(
                        Connection.class, connection,
                        DatabaseMetaData.class, connection.getMetaData(),
                        Statement.class, connection.createStatement(),
                        PreparedStatement.class, connection.prepareStatement("text"),
                        CallableStatement.class, connection.prepareCall("text"),
                        ResultSet.class, connection.createStatement().getResultSet())
                .get(type);
    }

    private Object recorder(Class<?> type) {
        return proxy(type, (self, method, arguments) -> {
            if (method.getDeclaringClass() == Wrapper.class) {
                return method.invoke(ofH2.get(type), arguments);
            }
            Class<?> returned = method.getReturnType();
            Object result = ofH2.containsKey(returned) ? recorder(returned) : sample(returned, 0);
            calls.add(new Call(
                    method.getName(),
                    List.of(method.getParameterTypes()),
                    arguments == null ? List.of() : List.of(arguments),
                    result));
            return result;
        });
    }

    /** Differs by position, so that swapped arguments are noticed. */
    private Object sample(Class<?> type, int position) throws Exception {
        int number = 10 + position;
        if (type.isArray()) {
            return Array.newInstance(type.getComponentType(), number);
        }
        if (type.isInterface()) {
            return proxy(type, (self, method, arguments) -> null);
        }
        Map<Class<?>, Object> samples = Map.ofEntries(
                Map.entry(boolean.class, flag ^ (position % 2 == 0)),
                Map.entry(byte.class, (byte) number),
                Map.entry(short.class, (short) number),
                Map.entry(int.class, number),
                Map.entry(long.class, (1L << 40) + number),
                Map.entry(float.class, number + 0.5f),
                Map.entry(double.class, number + 0.1),
                Map.entry(String.class, "text" + number),
                Map.entry(Object.class, new Object()),
                Map.entry(Class.class, Object.class),
                Map.entry(BigDecimal.class, BigDecimal.valueOf(number)),
                Map.entry(Date.class, new Date(number)),
                Map.entry(Time.class, new Time(number)),
                Map.entry(Timestamp.class, new Timestamp(number)),
                Map.entry(Calendar.class, Calendar.getInstance()),
                Map.entry(Properties.class, new Properties()),
                Map.entry(InputStream.class, new ByteArrayInputStream(new byte[0])),
                Map.entry(Reader.class, new StringReader("")),
                Map.entry(URL.class, URI.create("file:/" + number).toURL()),
                Map.entry(SQLWarning.class, new SQLWarning()),
                Map.entry(RowIdLifetime.class, RowIdLifetime.ROWID_VALID_OTHER));
        return type == void.class ? null : requireNonNull(samples.get(type), type.getName());
    }

    /** Equal only to itself. */
    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(
                ForwardingTest.class.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) -> switch (method.getName()) {
                    case "equals" -> self == arguments[0];
                    case "hashCode" -> System.identityHashCode(self);
                    case "toString" -> type.getName();
                    default -> handler.invoke(self, method, arguments);
                }));
    }
}
