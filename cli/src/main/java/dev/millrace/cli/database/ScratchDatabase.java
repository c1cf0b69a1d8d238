package dev.millrace.cli.database;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A new H2 database, open through both URLs. Closing it leaves nothing behind. */
public final class ScratchDatabase implements AutoCloseable {
    /** On Ctrl-C, H2's own shutdown hook would write to files that are being deleted. */
    private static final String SETTINGS = ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0";

    private final String location;
    private final Connection h2;
    private final Connection millrace;
    private final @Nullable TemporaryDirectory directory;

    private ScratchDatabase(
            String name, int threads, @Nullable TemporaryDirectory directory, @Nullable LoopbackServer server)
            throws SQLException {
        this.directory = directory;
        this.location = (server == null ? "" : server.prefix()) + name + SETTINGS;
        // Only an embedded connection may create the database.
        try (Connection creator = DriverManager.getConnection("jdbc:h2:" + name + SETTINGS)) {
            this.h2 = DriverManager.getConnection(
                    "jdbc:h2:" + location, creator.getMetaData().getUserName(), "");
        }
        try {
            this.millrace = connectMillrace(threads);
        } catch (SQLException e) {
            h2.close();
            throw e;
        }
    }

    public static ScratchDatabase inMemory(int threads) throws SQLException {
        return inMemory(threads, null);
    }

    /** Both connections go through the server, or are embedded if it is null. */
    public static ScratchDatabase inMemory(int threads, @Nullable LoopbackServer server) throws SQLException {
        return new ScratchDatabase("mem:" + UUID.randomUUID(), threads, null, server);
    }

    /** In a new directory under the given one, whose path must have no semicolon: a URL cannot hold that. */
    public static ScratchDatabase inFile(Path parent, int threads, @Nullable LoopbackServer server)
            throws SQLException, IOException {
        TemporaryDirectory directory = new TemporaryDirectory(parent);
        try {
            return new ScratchDatabase("file:" + directory.path().resolve("data"), threads, directory, server);
        } catch (SQLException e) {
            directory.close();
            throw e;
        }
    }

    /** Through {@code jdbc:h2:}. */
    public Connection h2() {
        return h2;
    }

    /** Through {@code jdbc:millrace:h2:}. */
    public Connection millrace() {
        return millrace;
    }

    /** A further connection through Millrace, which the caller closes. */
    public Connection connectMillrace(int threads) throws SQLException {
        return DriverManager.getConnection("jdbc:millrace:h2:" + location + ";millrace.threads=" + threads);
    }

    @Override
    public void close() throws SQLException {
        // Millrace's connection goes last, so that it sees the database gone and drops its columns.
        try (directory;
                millrace) {
            h2.close();
        }
    }
}
