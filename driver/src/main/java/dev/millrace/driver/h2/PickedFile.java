package dev.millrace.driver.h2;

import dev.millrace.driver.config.ConnectionRequest;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.api.ErrorCode;
import org.h2.engine.ConnectionInfo;
import org.h2.engine.SysProperties;
import org.h2.message.DbException;
import org.h2.store.fs.FileUtils;

/**
 * Opens the database of a URL that names its file, as a file picker does. H2 would add the suffix once more, and create
 * an empty database beside the real one.
 */
final class PickedFile {
    private static final String SCHEME = "jdbc:h2:";
    private static final String SUFFIX = ".mv.db";
    private static final Pattern PICKED =
            Pattern.compile("(?s)" + SCHEME + "(?!mem:|tcp:|ssl:)([^;]*)((?i:\\.mv\\.db)\\s*)(;.*)?");
    private static final String IF_EXISTS = "IFEXISTS";

    private PickedFile() {}

    /**
     * The URL that H2 should get.
     *
     * @param mayCreate false if H2 is going to refuse a missing database by itself
     */
    static String resolve(String url, Properties properties, boolean mayCreate) throws SQLException {
        Matcher parts = PICKED.matcher(url);
        if (!parts.matches()) {
            return url;
        }
        String database = parts.group(1);
        String picked = database + parts.group(2);
        String settings = Objects.toString(parts.group(3), "");
        if (!exists(picked)) {
            if (mayCreate && !exists(database) && !hasIfExists(settings, properties)) {
                throw notFound(picked);
            }
            return SCHEME + database + settings;
        }
        // An application that has used this URL with plain H2 keeps its data in the file with two suffixes.
        if (!exists(database)) {
            return url;
        }
        throw new SQLException(
                "Both " + picked + " and " + picked + SUFFIX + " are H2 databases. In the URL, write " + database
                        + " for the first, or " + picked + SUFFIX + " for the second",
                ConnectionRequest.BAD_URL);
    }

    private static boolean hasIfExists(String settings, Properties properties) {
        return settings.toUpperCase(Locale.ENGLISH).contains(";" + IF_EXISTS + "=")
                || properties.keySet().stream().anyMatch(name -> IF_EXISTS.equalsIgnoreCase(name.toString()));
    }

    /** With H2's code for it. H2's message would blame a setting that the user has not given. */
    private static SQLException notFound(String picked) {
        int code = ErrorCode.DATABASE_NOT_FOUND_WITH_IF_EXISTS_1;
        return new SQLNonTransientConnectionException(
                "The database file " + picked + " does not exist. To create it, add ;" + IF_EXISTS
                        + "=FALSE to the URL, or leave " + SUFFIX + " out",
                Integer.toString(code),
                code);
    }

    /** Whether H2 would find a file for the database of this name. */
    private static boolean exists(String database) throws SQLException {
        try {
            ConnectionInfo location = new ConnectionInfo(database);
            // H2 quotes it if the path is invalid.
            location.setOriginalURL(SCHEME + database);
            if (SysProperties.getBaseDir() != null) {
                location.setBaseDir(SysProperties.getBaseDir());
            }
            return FileUtils.exists(location.getName() + SUFFIX);
        } catch (DbException invalidPath) {
            throw DbException.toSQLException(invalidPath);
        }
    }
}
