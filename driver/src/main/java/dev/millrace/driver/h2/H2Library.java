package dev.millrace.driver.h2;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.h2.Driver;
import org.h2.engine.Constants;

/** The H2 on the class path. */
public final class H2Library {
    private static final Pattern SUPPORTED = Pattern.compile("2\\.3\\.23[2-9].*|2\\.[45]\\..*");

    private H2Library() {}

    /** Calls H2's driver directly: a tool may have loaded it where DriverManager does not look. */
    public static Connection connect(String url, Properties properties) throws SQLException {
        return requireNonNull(new Driver().connect(url, properties));
    }

    /** Why the engine cannot work with this H2, if it cannot. */
    public static Optional<String> problem() {
        if (!SUPPORTED.matcher(Constants.VERSION).matches()) {
            return Optional.of("H2 " + Constants.VERSION + " is not supported; the engine needs 2.3.232 to 2.5");
        }
        return H2Internals.isAccessible() ? Optional.empty() : Optional.of("H2's internals are not accessible");
    }
}
