package dev.millrace.bench.database;

import dev.millrace.cli.database.TemporaryDirectory;
import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.measure.Answer;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;

/** An in-memory DuckDB, the benchmark's peer. Its driver is no dependency of ours, so it is called by reflection. */
public final class DuckDb implements AutoCloseable {
    private final Connection connection;

    private DuckDb(Connection connection) {
        this.connection = connection;
    }

    /**
     * Starts it from a jar of org.duckdb:duckdb_jdbc.
     *
     * @param file its database; empty for one in memory
     */
    public static DuckDb open(Path jar, String file) throws SQLException, IOException, BadInputException {
        Properties settings = new Properties();
        // DuckDB would download extensions, and spill into the working directory.
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("temp_directory", "");
        // The loader stays open, as the native library that it loads cannot be let go.
        ClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        try {
            Driver driver = Class.forName("org.duckdb.DuckDBDriver", true, loader)
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
            return new DuckDb(driver.connect("jdbc:duckdb:" + file, settings));
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new BadInputException(jar + " has no DuckDB driver that runs here: " + e.getMessage());
        }
    }

    public Connection connection() {
        return connection;
    }

    public String version() throws SQLException {
        return connection.getMetaData().getDatabaseProductVersion().replaceFirst("^v", "");
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Its connection, with division and the order of NULLs as in H2. */
    public Connection computingAsH2() throws SQLException {
        execute("SET integer_division = true");
        execute("SET default_null_order = 'nulls_first_on_asc_last_on_desc'");
        execute("SET TimeZone = 'UTC'");
        return connection;
    }

    /** Copies the tables of H2's default schema without their keys, and goes on {@link #computingAsH2}. */
    public void mirror(Connection h2) throws SQLException, IOException {
        computingAsH2();
        try (TemporaryDirectory directory = new TemporaryDirectory(Path.of(System.getProperty("java.io.tmpdir")));
                ResultSet tables = h2.getMetaData().getTables(null, "PUBLIC", null, new String[] {"BASE TABLE"})) {
            while (tables.next()) {
                copy(h2, tables.getString("TABLE_NAME"), directory.path().resolve("rows.csv"));
            }
        }
        execute("ANALYZE");
    }

    private void copy(Connection h2, String table, Path file) throws SQLException {
        String all = "SELECT * FROM " + table;
        try (PreparedStatement query = h2.prepareStatement(all);
                PreparedStatement write = h2.prepareStatement("CALL CSVWRITE(?, ?, 'charset=UTF-8')")) {
            List<String> columns = Answer.columns(query.getMetaData()).stream()
                    .map(column -> '"' + column.label() + "\" " + type(column))
                    .toList();
            execute("CREATE OR REPLACE TABLE " + table + " (" + String.join(", ", columns) + ")");
            write.setString(1, file.toString());
            write.setString(2, all);
            write.execute();
        }
        execute("COPY " + table + " FROM '" + file.toString().replace("'", "''")
                + "' (HEADER, AUTO_DETECT false, ALLOW_QUOTED_NULLS false)");
    }

    private static String type(Answer.Column column) {
        return switch (column.type()) {
            case "NUMERIC", "DECIMAL" -> "DECIMAL(" + column.precision() + ", " + column.scale() + ")";
            case "CHARACTER LARGE OBJECT" -> "VARCHAR";
            case "VARCHAR_IGNORECASE" -> "VARCHAR COLLATE NOCASE";
            default -> column.type();
        };
    }

    /** Adds rows through DuckDB's appender, as INSERT would take minutes. A column's values are all of one class. */
    public void append(String table, Iterator<Object[]> rows) throws SQLException {
        try {
            Object appender = connection
                    .getClass()
                    .getMethod("createAppender", String.class)
                    .invoke(connection, table);
            appendAll(appender, rows);
            appender.getClass().getMethod("close").invoke(appender);
        } catch (InvocationTargetException e) {
            throw new SQLException("DuckDB did not take the rows of " + table + ": " + e.getCause(), e);
        } catch (ReflectiveOperationException e) {
            throw new SQLException("This version of DuckDB lacks " + e.getMessage(), e);
        }
    }

    private static void appendAll(Object appender, Iterator<Object[]> rows) throws ReflectiveOperationException {
        Method beginRow = appender.getClass().getMethod("beginRow");
        Method endRow = appender.getClass().getMethod("endRow");
        List<Method> appendToColumn = new ArrayList<>();
        while (rows.hasNext()) {
            Object[] row = rows.next();
            beginRow.invoke(appender);
            for (int column = 0; column < row.length; column++) {
                if (column == appendToColumn.size()) {
                    appendToColumn.add(appender.getClass().getMethod("append", row[column].getClass()));
                }
                appendToColumn.get(column).invoke(appender, row[column]);
            }
            endRow.invoke(appender);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
