package dev.millrace.cli.database;

import dev.millrace.cli.input.BadInputException;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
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

    /** Starts it from a jar of org.duckdb:duckdb_jdbc. */
    public static DuckDb open(Path jar) throws SQLException, IOException, BadInputException {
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
            return new DuckDb(driver.connect("jdbc:duckdb:", settings));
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
