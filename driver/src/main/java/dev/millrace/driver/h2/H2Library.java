package dev.millrace.driver.h2;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.config.ConnectionRequest;
import java.lang.reflect.Executable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.h2.Driver;
import org.h2.command.CommandInterface;
import org.h2.engine.Constants;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbc.JdbcResultSet;
import org.h2.jdbc.JdbcStatement;
import org.h2.result.ResultInterface;

/** The H2 on the class path. */
public final class H2Library {
    private static final Pattern SUPPORTED = Pattern.compile("2\\.3\\.23[2-9].*|2\\.[45]\\..*");
    private static final Optional<String> PROBLEM = findProblem();

    private H2Library() {}

    /** Calls H2's driver directly: a tool may have loaded it where DriverManager does not look. */
    public static Connection connect(String url, Properties properties) throws SQLException {
        return requireNonNull(new Driver().connect(PickedFile.resolve(url, properties), properties));
    }

    /** H2's own connection, out of whatever a pool has wrapped it in. */
    public static Connection own(Connection connection) throws SQLException {
        if (connection.isWrapperFor(JdbcConnection.class)) {
            return connection.unwrap(JdbcConnection.class);
        }
        throw new SQLException(
                "Millrace can only wrap connections that unwrap to H2's, and "
                        + connection.getClass().getName() + " does not",
                ConnectionRequest.BAD_URL);
    }

    /** H2's own statement, out of whatever a pool has wrapped it in. */
    public static Statement own(Statement statement) throws SQLException {
        return statement instanceof JdbcStatement ? statement : statement.unwrap(JdbcStatement.class);
    }

    /** Why the engine cannot work with this H2, if it cannot. */
    public static Optional<String> problem() {
        return PROBLEM;
    }

    /** Whether Millrace's JDBC classes and its own statements work with this H2, even if the engine does not. */
    public static boolean canWrap(Connection connection) throws SQLException {
        try {
            // These fail to link if H2 has changed what they use.
            Login.of(connection);
            Namespace.of(connection);
            List<Executable> needed = List.of(
                    JdbcResultSet.class.getMethod("getResult"),
                    JdbcResultSet.class.getConstructor(
                            JdbcConnection.class,
                            JdbcStatement.class,
                            CommandInterface.class,
                            ResultInterface.class,
                            int.class,
                            boolean.class,
                            boolean.class,
                            boolean.class));
            return needed.stream().allMatch(Executable::trySetAccessible)
                    && JdbcStatement.class.getDeclaredField("resultSet").trySetAccessible()
                    && JdbcStatement.class.getDeclaredField("updateCount").getType() == long.class;
        } catch (ReflectiveOperationException | LinkageError e) {
            return false;
        }
    }

    private static Optional<String> findProblem() {
        if (!SUPPORTED.matcher(Constants.VERSION).matches()) {
            return Optional.of("H2 " + Constants.VERSION + " is not supported; the engine needs 2.3.232 to 2.5");
        }
        return H2Internals.isAccessible() ? Dependencies.missing() : Optional.of("H2's internals are not accessible");
    }
}
