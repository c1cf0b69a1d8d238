package dev.millrace.bench.command;

import dev.millrace.bench.database.DuckDb;
import dev.millrace.cli.input.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Whether a benchmark also times DuckDB. */
final class PeerOption {
    @Option(names = "--duckdb", description = "Also time DuckDB, which the millrace script fetches through Maven.")
    boolean duckDb;

    @Option(names = "--duckdb-jar", paramLabel = "FILE", description = "Also time DuckDB, from this duckdb_jdbc jar.")
    @Nullable
    Path duckDbJar;

    /** Null if it was not asked for. */
    @Nullable
    DuckDb open(CommandSpec spec) throws SQLException, IOException, BadInputException {
        Path jar = jar(spec);
        return jar == null ? null : DuckDb.open(jar, "");
    }

    @Nullable
    Path jar(CommandSpec spec) {
        if (duckDbJar == null) {
            if (duckDb) {
                throw new ParameterException(
                        spec.commandLine(), "--duckdb needs the millrace script; without it, use --duckdb-jar FILE");
            }
            return null;
        }
        if (!Files.isRegularFile(duckDbJar)) {
            throw new ParameterException(spec.commandLine(), "'" + duckDbJar + "' is not a file");
        }
        return duckDbJar;
    }
}
