package dev.millrace.driver.h2;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.pipeline.DataSource;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.H2QueryNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.h2.command.Command;
import org.h2.engine.Session;
import org.h2.engine.SessionLocal;
import org.h2.result.ResultInterface;
import org.h2.table.Table;

/**
 * Makes an execution of the engine one statement of H2's: it takes H2's own snapshot, atomically across the tables,
 * keeps it until closed, and is subject to H2's time-out. The session must be locked throughout.
 */
public final class StatementScope implements AutoCloseable {
    private final SessionLocal session;
    private final CancelToken token;
    private final Map<StoredTable, TableSnapshot> snapshots = new HashMap<>();

    private StatementScope(SessionLocal session, CancelToken token) {
        this.session = session;
        this.token = token;
    }

    static StatementScope open(SessionLocal session, String sql, Collection<StoredTable> tables, CancelToken token) {
        StatementScope scope = new StatementScope(session, token);
        boolean opened = false;
        try {
            H2FailureException.guard(() -> scope.start(EngineCommand.executing(session, sql, tables, token), tables));
            token.cancelWhen(() -> session.getCancel() != 0 && System.nanoTime() - session.getCancel() >= 0);
            opened = true;
            return scope;
        } finally {
            if (!opened) {
                scope.close();
            }
        }
    }

    /** As {@link DataSource#stream}. */
    public void query(H2QueryNode query, List<Literal> keys, Consumer<Batch> rows) {
        Session previous = session.setThreadLocalSession();
        try {
            H2FailureException.guard(() -> {
                new SubQuery(query, session, token, rows).run(keys);
                return session;
            });
        } finally {
            session.resetThreadLocalSession(previous);
        }
    }

    /** Runs the user's own text, as H2's statement would, but on this scope's snapshot. */
    public RowSet original(
            String sql, QueryParameters parameters, long maxRows, List<Symbol> columns, Reservation memory) {
        Session previous = session.setThreadLocalSession();
        try {
            return H2FailureException.guard(() -> {
                RowSetBuilder all = new RowSetBuilder(columns.size(), memory);
                RowReceiver rows = new RowReceiver(
                        columns, IntStream.range(0, columns.size()).toArray(), all::append);
                try (ResultInterface result = runOriginal(sql, parameters, maxRows)) {
                    while (result.next()) {
                        rows.add(result.currentRow());
                    }
                }
                rows.flush();
                return all.build();
            });
        } finally {
            session.resetThreadLocalSession(previous);
        }
    }

    /**
     * Has H2 run the user's own text under this scope's token, which can stop it without an error reaching H2's log.
     *
     * @return puts H2's result on one of its statements
     */
    public H2Results.Result originalResult(String sql, QueryParameters parameters, long maxRows) {
        Session previous = session.setThreadLocalSession();
        try {
            return H2FailureException.guard(() -> H2Results.of(runOriginal(sql, parameters, maxRows)));
        } finally {
            session.resetThreadLocalSession(previous);
        }
    }

    /** The state of the tables, if one comparison each will do to recognise it again. */
    public Optional<TableRoots> roots(Collection<StoredTable> tables) {
        return H2FailureException.guard(() -> TableRoots.of(tables, session));
    }

    public boolean sees(TableRoots roots) {
        return H2FailureException.guard(() -> roots.areSeenBy(session));
    }

    public TableSnapshot snapshot(StoredTable table) {
        return snapshots.computeIfAbsent(table, key -> H2FailureException.guard(() -> new H2Snapshot(key, session)));
    }

    @Override
    public void close() {
        // H2 leaves the deadline set after a statement, where it would only mislead.
        token.cancelWhen(() -> false);
        H2FailureException.guard(() -> {
            session.endStatement();
            if (session.isOpen() && session.getAutoCommit()) {
                session.commit(false);
            }
            return session;
        });
    }

    private StatementScope start(Command command, Collection<StoredTable> tables) {
        session.waitIfExclusiveModeEnabled();
        session.startStatementWithinTransaction(command);
        // This waits for any DDL on the table to finish; the caller then checks whether its plan is still valid.
        tables.forEach(table -> table.table().lock(session, Table.READ_LOCK));
        return this;
    }

    private ResultInterface runOriginal(String sql, QueryParameters parameters, long maxRows) {
        return H2FailureException.guardUsersText(
                () -> parameters.prepare(sql, session).query(maxRows));
    }
}
