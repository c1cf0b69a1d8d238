package dev.millrace.cli.tpch;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;

/** Fills an empty H2 database with TPC-H's tables, indexes, statistics and view, and shows its progress. */
public final class TpchLoader {
    /** Ten suppliers. Much further down, the generator has none to choose from. */
    public static final double MIN_SCALE = 0.001;

    private static final int MEGABYTE = 1 << 20;
    private static final double H2_BYTES_AT_SCALE_1 = 6144.0 * MEGABYTE;
    private static final double BASE_BYTES = 64.0 * MEGABYTE;
    private static final int ROWS_PER_COMMIT = 1_000;
    private static final TextTable STEPS =
            new TextTable(Column.left("", 10), Column.right("", 15), Column.right("", 7));

    private final Connection connection;
    private final Terminal terminal;

    public TpchLoader(Connection connection, Terminal terminal) {
        this.connection = connection;
        this.terminal = terminal;
    }

    /** Roughly the least heap in which the data can be loaded. */
    public static double heapNeeded(double scale, boolean inMemory) {
        return BASE_BYTES + textPoolBytes(scale) + (inMemory ? scale * H2_BYTES_AT_SCALE_1 : 0);
    }

    public void load(double scale) throws SQLException {
        connection.setAutoCommit(false);
        loadTables(scale);
        connection.setAutoCommit(true);

        long start = System.nanoTime();
        for (String index : TpchSchema.INDEXES) {
            terminal.status("  indexing " + index);
            execute("CREATE INDEX ON " + index);
        }
        terminal.status("  analyzing");
        execute("ANALYZE");
        execute(TpchQueries.createView());
        finished("indexes", "and ANALYZE", start);
    }

    /**
     * Comments are cut from a pool of random sentences. The standard 300 MB take longer to write than a small database
     * takes to load, so that gets a small pool: the same grammar, and the same values in all other columns.
     */
    private static int textPoolBytes(double scale) {
        return (scale < 0.1 ? 4 : 300) * MEGABYTE;
    }

    private void loadTables(double scale) throws SQLException {
        terminal.status("  generating text");
        Distributions words = Distributions.getDefaultDistributions();
        // The generator's default pool would stay in the heap while the queries run.
        TextPool text = new TextPool(textPoolBytes(scale), words);
        loadTable(TpchTable.REGION, new RegionGenerator(words, text));
        loadTable(TpchTable.NATION, new NationGenerator(words, text));
        loadTable(TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, words, text));
        loadTable(TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, words, text));
        loadTable(TpchTable.PART, new PartGenerator(scale, 1, 1, words, text));
        loadTable(TpchTable.PART_SUPPLIER, new PartSupplierGenerator(scale, 1, 1, text));
        loadTable(TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, words, text));
        loadTable(TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, words, text));
    }

    private <E extends TpchEntity> void loadTable(TpchTable<E> table, Iterable<E> rows) throws SQLException {
        long start = System.nanoTime();
        String name = table.getTableName();
        List<TpchColumn<E>> columns = table.getColumns();
        execute(TpchSchema.createTable(table));
        // With few suppliers, the generator can give a part the same one twice.
        String verb = table.equals(TpchTable.PART_SUPPLIER) ? "MERGE" : "INSERT";
        String parameters = String.join(", ", Collections.nCopies(columns.size(), "?"));
        try (PreparedStatement insert =
                connection.prepareStatement(verb + " INTO " + name + " VALUES (" + parameters + ")")) {
            long written = 0;
            for (E row : rows) {
                for (int index = 0; index < columns.size(); index++) {
                    insert.setObject(index + 1, TpchSchema.value(columns.get(index), row));
                }
                insert.executeUpdate();
                written++;
                if (written % ROWS_PER_COMMIT == 0) {
                    connection.commit();
                    terminal.status(STEPS.row("  " + name, Figures.count(written) + " rows"));
                }
            }
        }
        connection.commit();
        finished(name, Figures.count(rowCount(name)) + " rows", start);
    }

    private long rowCount(String table) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT COUNT(*) FROM " + table)) {
            result.next();
            return result.getLong(1);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private void finished(String step, String detail, long start) {
        terminal.line(STEPS.row("  " + step, detail, Figures.seconds((double) (System.nanoTime() - start))));
    }
}
