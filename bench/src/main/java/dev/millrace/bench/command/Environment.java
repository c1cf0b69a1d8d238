package dev.millrace.bench.command;

import dev.millrace.bench.database.DuckDb;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.database.Heap;
import dev.millrace.cli.database.ScratchDatabase;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a reader needs to know to reproduce a figure. */
final class Environment {
    private Environment() {}

    static List<String> describe(ScratchDatabase database) throws SQLException {
        return describe(database, null);
    }

    static List<String> describe(ScratchDatabase database, @Nullable DuckDb peer) throws SQLException {
        return List.of(
                "Millrace " + database.millrace().getMetaData().getDriverVersion() + ", H2 "
                        + database.h2().getMetaData().getDatabaseProductVersion()
                        + (peer == null ? "" : ", DuckDB " + peer.version()),
                System.getProperty("java.vm.name") + " " + Runtime.version() + ", heap " + Figures.bytes(Heap.limit()),
                System.getProperty("os.name") + " " + System.getProperty("os.arch") + ", cores: "
                        + Runtime.getRuntime().availableProcessors());
    }
}
