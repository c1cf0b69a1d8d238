package dev.millrace.bench.tpch;

import static java.util.Objects.requireNonNull;

import dev.millrace.bench.database.BulkTable;
import dev.millrace.bench.database.DuckDb;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Fills an empty, embedded H2 database with TPC-H's data on all cores, and shows its progress. */
public final class TpchLoader {
    /** Ten suppliers. Much further down, the generator has none to choose from. */
    public static final double MIN_SCALE = 0.001;

    private static final double MEGABYTE = 1 << 20;
    private static final double H2_BYTES_AT_SCALE_1 = 6144 * MEGABYTE;
    /** The keys of lineitem's three indexes, while they are sorted. */
    private static final double SORT_BYTES_AT_SCALE_1 = 2400 * MEGABYTE;

    private static final double BASE_BYTES = 64 * MEGABYTE;
    private static final TextTable STEPS = new TextTable(Column.left("", 10), Column.right("", 15));

    private final Connection connection;
    private final Terminal terminal;
    private final List<BulkTable> tables = new ArrayList<>();

    private interface Job {
        void run() throws SQLException;
    }

    public TpchLoader(Connection connection, Terminal terminal) {
        this.connection = connection;
        this.terminal = terminal;
    }

    /** Roughly the least heap in which the data can be loaded. */
    public static double heapNeeded(double scale, boolean inMemory) {
        return BASE_BYTES
                + TpchData.textPoolBytes(scale)
                + scale * (inMemory ? H2_BYTES_AT_SCALE_1 : SORT_BYTES_AT_SCALE_1);
    }

    public void load(double scale) throws SQLException {
        loadRows(scale, null);
        index();
    }

    /** The first half of {@link #load}. Also gives the peer, if there is one, the same tables, rows and view. */
    public void loadRows(double scale, @Nullable DuckDb peer) throws SQLException {
        long start = System.nanoTime();
        terminal.status("  generating text");
        List<TpchData> data = TpchData.at(scale);
        createSchema();
        terminal.status("  generating rows");
        Map<String, Long> counts = new ConcurrentHashMap<>();
        List<Job> jobs = new ArrayList<>();
        for (TpchData table : data) {
            BulkTable target = new BulkTable(connection, table.name());
            tables.add(target);
            jobs.add(() -> counts.put(table.name(), target.fill(table.rows().iterator())));
        }
        if (peer != null) {
            // It takes about as long as lineitem does in H2, so it starts early too.
            jobs.add(1, () -> fill(peer, data));
        }
        inParallel(jobs);
        for (TpchData table : data) {
            terminal.line(
                    STEPS.row("  " + table.name(), Figures.count(requireNonNull(counts.get(table.name())), "row")));
        }
        finished(peer == null ? "rows loaded" : "rows loaded, in DuckDB too,", start);
    }

    /** The second half of {@link #load}. The tables cannot be queried before it. */
    public void index() throws SQLException {
        long start = System.nanoTime();
        terminal.status("  indexing");
        inParallel(tables.stream()
                .flatMap(table -> table.indexJobs().stream())
                .<Job>map(job -> job::run)
                .toList());
        terminal.status("  analyzing");
        execute("ANALYZE");
        execute(TpchQueries.createView());
        // Writing a file's last pages is no part of the first query.
        execute("CHECKPOINT");
        finished("indexed and analyzed", start);
    }

    private void createSchema() throws SQLException {
        for (TpchTable<?> table : TpchTable.getTables()) {
            execute(TpchSchema.createTable(table));
        }
        for (String index : TpchSchema.INDEXES) {
            execute("CREATE INDEX ON " + index);
        }
    }

    private static void fill(DuckDb peer, List<TpchData> data) throws SQLException {
        for (TpchData table : data) {
            peer.execute(TpchSchema.createTableWithoutKey(table.table()));
            peer.append(table.name(), table.rows().iterator());
        }
        peer.execute("ANALYZE");
        peer.execute(TpchQueries.createView());
    }

    private static void inParallel(List<Job> jobs) throws SQLException {
        List<Callable<Boolean>> tasks = new ArrayList<>();
        for (Job job : jobs) {
            tasks.add(() -> {
                job.run();
                return true;
            });
        }
        ExecutorService workers =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try {
            for (Future<Boolean> task : workers.invokeAll(tasks)) {
                task.get();
            }
        } catch (ExecutionException e) {
            throw new SQLException("Loading failed: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("Loading was interrupted", e);
        } finally {
            workers.shutdown();
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private void finished(String step, long start) {
        terminal.line("  " + step + " in " + Figures.seconds((double) (System.nanoTime() - start)));
    }
}
