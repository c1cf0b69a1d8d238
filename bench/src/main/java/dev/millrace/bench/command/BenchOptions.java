package dev.millrace.bench.command;

import dev.millrace.cli.database.LoopbackServer;
import dev.millrace.cli.database.ScratchDatabase;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** The options of a benchmark of queries whose database may be in memory or on file. */
final class BenchOptions extends RunOptions {
    @Mixin
    StorageOption storage = new StorageOption();

    boolean inMemory() {
        return storage.inMemory();
    }

    ScratchDatabase openDatabase() throws SQLException, IOException {
        return openDatabase(null);
    }

    /** @param server null for embedded connections */
    ScratchDatabase openDatabase(@Nullable LoopbackServer server) throws SQLException, IOException {
        return storage.openDatabase(threads, server);
    }
}
