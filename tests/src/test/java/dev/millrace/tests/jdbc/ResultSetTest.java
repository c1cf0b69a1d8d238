package dev.millrace.tests.jdbc;

import static java.sql.ResultSet.CONCUR_READ_ONLY;
import static java.sql.ResultSet.CONCUR_UPDATABLE;
import static java.sql.ResultSet.TYPE_FORWARD_ONLY;
import static java.sql.ResultSet.TYPE_SCROLL_INSENSITIVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every method of the engine's result sets does what it does on H2's. */
class ResultSetTest {
    private static final Map<Class<?>, List<?>> SECOND_ARGUMENTS = Map.of(
            int.class, List.of(1),
            Map.class, List.of(Map.of()),
            Calendar.class, List.of(Calendar.getInstance(TimeZone.getTimeZone("Asia/Kathmandu"))),
            Class.class,
                    List.of(
                            Integer.class,
                            BigInteger.class,
                            BigDecimal.class,
                            String.class,
                            byte[].class,
                            UUID.class,
                            LocalDate.class,
                            LocalDateTime.class,
                            OffsetDateTime.class,
                            Instant.class));

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.DEFAULT, "CREATE TABLE numbers (n INT PRIMARY KEY) AS VALUES 1, 2, 3, 4, 5");

    ResultSetTest() throws SQLException {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            BOOLEAN | TRUE
            TINYINT | -128
            SMALLINT | 300
            INT | 70000
            BIGINT | 9223372036854775807
            DECIMAL(10, 2) | -2.50
            DECIMAL(38, 5) | 1e30
            REAL | 0.1
            DOUBLE PRECISION | 'NaN'
            DECFLOAT | 200
            CHAR(5) | '12'
            VARCHAR(30) | '2020-02-29'
            VARCHAR_IGNORECASE | 'True'
            DATE | '1582-10-10'
            TIME(3) | '23:59:59.999'
            TIMESTAMP(9) | '1969-12-31 23:59:59.999999999'
            TIMESTAMP WITH TIME ZONE | '2020-01-01 01:00:00+05:45'
            INTERVAL DAY | INTERVAL '3' DAY
            VARBINARY | X'00000102'
            UUID | 'ffffffff-0000-0000-0000-000000000001'
            ENUM('low', 'high') | 'high'
            INT ARRAY | ARRAY[1, NULL]
            TIME WITH TIME ZONE | '23:59:59-05:45'
            INTERVAL YEAR TO MONTH | '-1-2'
            INTERVAL DAY TO SECOND | '1 02:03:04.5'
            BINARY(16) | X'01'
            JSON | JSON '[1, null]'
            """)
    void everyGetterConvertsAsInH2(String type, String value) throws Exception {
        database.execute("CREATE TABLE t (v " + type + ")", "INSERT INTO t VALUES (" + value + "), (NULL)");
        try (Statement h2 = database.h2().createStatement();
                Statement millrace = database.millrace().createStatement()) {
            ResultSet expected = h2.executeQuery("SELECT v FROM t");
            ResultSet actual = millrace.executeQuery("SELECT v FROM t");
            Routing.last(database.millrace()).assertEngine(type);
            for (Method method : ResultSetMetaData.class.getDeclaredMethods()) {
                Object[] column = method.getParameterCount() == 0 ? new Object[0] : new Object[] {1};
                assertSameOutcome(expected.getMetaData(), actual.getMetaData(), method, column);
            }
            // Before the first row, on a value, on NULL, and after the last row.
            for (int position = 0; position < 4; position++) {
                assertSameGetters(expected, actual);
                assertEquals(expected.next(), actual.next());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "true, 1", "true, 5", "false, 0", "false, 5"})
    void cursorMovesAsInH2(boolean scrollable, int rows) throws Exception {
        int type = scrollable ? TYPE_SCROLL_INSENSITIVE : TYPE_FORWARD_ONLY;
        List<String> moves = List.of(
                "next", "next", "previous", "first", "last", "beforeFirst", "afterLast", "absolute", "relative");
        Random random = new Random(rows);
        try (Statement h2 = database.h2().createStatement(type, CONCUR_READ_ONLY);
                Statement millrace = database.millrace().createStatement(type, CONCUR_READ_ONLY)) {
            for (int round = 0; round < 20; round++) {
                ResultSet expected = h2.executeQuery("SELECT n FROM numbers WHERE n <= " + rows);
                ResultSet actual = millrace.executeQuery("SELECT n FROM numbers WHERE n <= " + rows);
                Routing.last(database.millrace()).assertEngine("the scan");
                for (int step = 0; step < 10; step++) {
                    String move = moves.get(random.nextInt(moves.size()));
                    if (move.equals("absolute") || move.equals("relative")) {
                        assertSameOutcome(
                                expected, actual, ResultSet.class.getMethod(move, int.class), random.nextInt(-7, 8));
                    } else {
                        assertSameOutcome(expected, actual, ResultSet.class.getMethod(move));
                    }
                    for (String state : List.of(
                            "getRow", "isFirst", "isLast", "isBeforeFirst", "isAfterLast", "isClosed", "getType")) {
                        assertSameOutcome(expected, actual, ResultSet.class.getMethod(state));
                    }
                    assertSameOutcome(expected, actual, ResultSet.class.getMethod("getInt", int.class), 1);
                }
            }
        }
    }

    @Test
    void fetchSizeIsReportedAsInH2() throws SQLException {
        try (Statement h2 = database.h2().createStatement();
                Statement millrace = database.millrace().createStatement()) {
            h2.setFetchSize(2);
            millrace.setFetchSize(2);
            assertEquals(
                    h2.executeQuery("SELECT n FROM numbers").getFetchSize(),
                    millrace.executeQuery("SELECT n FROM numbers").getFetchSize());
            Routing.last(database.millrace()).assertEngine("the scan");
        }
    }

    @Test
    void openResultOutlivesChangesToItsTable() throws SQLException {
        try (Statement statement = database.millrace().createStatement()) {
            ResultSet result = statement.executeQuery("SELECT n FROM numbers");
            Routing.last(database.millrace()).assertEngine("the scan");
            database.execute("UPDATE numbers SET n = n * 10");
            database.assertSameInEngine("SELECT n FROM numbers");
            database.execute("DROP TABLE numbers");
            assertEquals(List.of("1", "2", "3", "4", "5"), Sql.firstColumn(result));
        }
    }

    @Test
    void updatableResultComesFromH2() throws SQLException {
        try (Statement statement = database.millrace().createStatement(TYPE_FORWARD_ONLY, CONCUR_UPDATABLE)) {
            ResultSet result = statement.executeQuery("SELECT n FROM numbers");
            assertTrue(result.next());
            result.deleteRow();
            Routing.last(database.millrace()).assertH2("updatable", "the scan");
        }
        assertEquals(List.of("2"), Sql.firstColumn(database.h2(), "SELECT MIN(n) FROM numbers"));
    }

    private static void assertSameGetters(ResultSet expected, ResultSet actual) throws Exception {
        for (Method method : ResultSet.class.getDeclaredMethods()) {
            Class<?>[] parameters = method.getParameterTypes();
            if (!method.getName().startsWith("get") || parameters.length == 0) {
                continue;
            }
            for (Object column : parameters[0] == int.class ? List.of(1, 2) : List.of("v", "unknown")) {
                List<Object[]> calls = new ArrayList<>();
                if (parameters.length == 1) {
                    calls.add(new Object[] {column});
                } else {
                    SECOND_ARGUMENTS.get(parameters[1]).forEach(second -> calls.add(new Object[] {column, second}));
                }
                for (Object[] arguments : calls) {
                    assertSameOutcome(expected, actual, method, arguments);
                    assertSameOutcome(expected, actual, ResultSet.class.getMethod("wasNull"));
                }
            }
        }
    }

    private static void assertSameOutcome(Object expected, Object actual, Method method, Object... arguments)
            throws Exception {
        assertEquals(
                outcome(expected, method, arguments),
                outcome(actual, method, arguments),
                () -> method.getName() + Arrays.toString(arguments));
    }

    private static String outcome(Object target, Method method, Object[] arguments) throws Exception {
        try {
            Object value = method.invoke(target, arguments);
            return value == null ? "null" : value.getClass().getName() + " " + content(value);
        } catch (InvocationTargetException e) {
            return e.getCause() instanceof SQLException error
                    ? error.getSQLState()
                    : e.getCause().toString();
        } catch (SQLException e) {
            return "unreadable: " + e.getSQLState();
        }
    }

    private static String content(Object value) throws Exception {
        if (value instanceof Reader reader) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString();
        }
        if (value instanceof InputStream stream) {
            return Arrays.toString(stream.readAllBytes());
        }
        if (value instanceof Blob blob) {
            return content(blob.getBinaryStream());
        }
        if (value instanceof Clob clob) {
            return content(clob.getCharacterStream());
        }
        if (value instanceof SQLXML xml) {
            return xml.getString();
        }
        return Arrays.deepToString(new Object[] {value instanceof Array array ? array.getArray() : value});
    }
}
