package dev.millrace.bench.command;

import dev.millrace.cli.database.LoopbackServer;
import dev.millrace.cli.database.ScratchDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a benchmark keeps its database. */
final class StorageOption {
    @Option(
            names = "--file",
            paramLabel = "DIRECTORY",
            arity = "0..1",
            fallbackValue = "${sys:java.io.tmpdir}",
            converter = BenchConverters.Directory.class,
            description = "Keep the database in a temporary file instead of memory, under this directory"
                    + " or the system's temporary one.")
    @Nullable
    Path directory;

    boolean inMemory() {
        return directory == null;
    }

    String describe() {
        return inMemory() ? "in memory" : "in a temporary file";
    }

    ScratchDatabase openDatabase() throws SQLException, IOException {
        return openDatabase(Runtime.getRuntime().availableProcessors(), null);
    }

    /** @param server null for embedded connections */
    ScratchDatabase openDatabase(int threads, @Nullable LoopbackServer server) throws SQLException, IOException {
        return directory == null
                ? ScratchDatabase.inMemory(threads, server)
                : ScratchDatabase.inFile(directory, threads, server);
    }
}
