package dev.millrace.cli.database;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A new embedded H2 database, open through both URLs. Closing it leaves nothing behind. */
public final class ScratchDatabase implements AutoCloseable {
    /** On Ctrl-C, H2's own shutdown hook would write to files that are being deleted. */
    private static final String SETTINGS = ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0";

    private final Connection h2;
    private final Connection millrace;
    private final @Nullable TemporaryDirectory directory;

    private ScratchDatabase(String name, int threads, @Nullable TemporaryDirectory directory) throws SQLException {
        this.directory = directory;
        this.h2 = DriverManager.getConnection("jdbc:h2:" + name + SETTINGS);
        try {
            this.millrace =
                    DriverManager.getConnection("jdbc:millrace:h2:" + name + SETTINGS + ";millrace.threads=" + threads);
        } catch (SQLException e) {
            h2.close();
            throw e;
        }
    }

    public static ScratchDatabase inMemory(int threads) throws SQLException {
        return new ScratchDatabase("mem:" + UUID.randomUUID(), threads, null);
    }

    /** In a new directory under the given one, whose path must have no semicolon: a URL cannot hold that. */
    public static ScratchDatabase inFile(Path parent, int threads) throws SQLException, IOException {
        TemporaryDirectory directory = new TemporaryDirectory(parent);
        try {
            return new ScratchDatabase("file:" + directory.path().resolve("data"), threads, directory);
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

    @Override
    public void close() throws SQLException {
        // Millrace's connection goes last, so that it sees the database gone and drops its columns.
        try (directory;
                millrace) {
            h2.close();
        }
    }
}
