package dev.millrace.cli.shell;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.LoadWatcher;
import dev.millrace.cli.console.Messages;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.database.UserDatabase;
import dev.millrace.cli.input.ScriptStatement;
import dev.millrace.cli.measure.Routing;
import java.io.PrintWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs statements through Millrace, and prints each one's result, time and route. */
public final class StatementRunner {
    private final UserDatabase database;
    private final PrintWriter out;

    private volatile @Nullable Statement running;
    private volatile boolean cancelled;

    public StatementRunner(UserDatabase database, PrintWriter out) {
        this.database = database;
        this.out = out;
    }

    /** Tells whether it ran to its end, rather than being cancelled while its rows were printed. */
    public boolean run(ScriptStatement script) throws SQLException {
        try (Statement statement = database.millrace().createStatement()) {
            cancelled = false;
            running = statement;
            LoadWatcher watcher = LoadWatcher.on(Terminal.of(out));
            long start = System.nanoTime();
            boolean hasRows;
            try (watcher) {
                hasRows = statement.execute(script.sql());
            }
            String time = Figures.millis((double) (System.nanoTime() - start));
            if (!hasRows) {
                // SHUTDOWN leaves nothing to ask.
                long count = database.h2().isClosed() ? 0 : statement.getLargeUpdateCount();
                out.println(
                        "OK" + (count > 0 ? ", " + Figures.count(count, "row") + " changed" : "") + " (" + time + ")");
            } else if (script.tokens().get(0).is("EXPLAIN")) {
                printPlan(statement.getResultSet());
                out.println("(" + time + ")");
            } else {
                String rows = printRows(statement.getResultSet());
                out.println("(" + rows + ", " + time + (script.isQuery() ? ", " + route() : "") + ")");
            }
            out.println();
            return !cancelled;
        } finally {
            running = null;
            out.flush();
        }
    }

    /** Stops the running statement, if there is one. For any thread. */
    public void cancel() throws SQLException {
        cancelled = true;
        Statement statement = running;
        if (statement != null && !statement.isClosed()) {
            statement.cancel();
        }
    }

    /** Whether leaving now would roll something back. */
    public boolean hasUncommittedChanges() throws SQLException {
        return !database.h2().isClosed()
                && !database.h2().getAutoCommit()
                && !database.rows("SELECT 1 FROM INFORMATION_SCHEMA.SESSIONS"
                                + " WHERE SESSION_ID = SESSION_ID() AND CONTAINS_UNCOMMITTED")
                        .isEmpty();
    }

    private String printRows(ResultSet result) throws SQLException {
        // Asking a writer for its errors flushes it, so a closed pipe is looked for only now and then.
        AtomicLong asked = new AtomicLong();
        long count = new ResultTable(out, result)
                .print(() -> cancelled || (asked.incrementAndGet() % 1_000 == 0 && out.checkError()));
        return (cancelled ? "stopped after " : "") + Figures.count(count, "row");
    }

    /** Without a frame, so that it can be copied or piped on. */
    private void printPlan(ResultSet result) throws SQLException {
        while (result.next()) {
            out.println(Messages.printable(result.getString(1).stripTrailing()));
        }
    }

    private String route() throws SQLException {
        Routing routing = Routing.ofLastQuery(database.millrace());
        return "route " + routing.route() + ": " + Messages.printable(routing.reason());
    }
}
