package dev.millrace.driver.h2;

import dev.millrace.executor.task.CancelToken;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.h2.command.Command;
import org.h2.command.CommandContainer;
import org.h2.command.Prepared;
import org.h2.command.dml.NoOperation;
import org.h2.engine.DbObject;
import org.h2.engine.SessionLocal;

/** What H2, and through it other sessions, see as the running command while Millrace works on a query. */
final class EngineCommand extends CommandContainer {
    private final Set<DbObject> tables = new HashSet<>();
    private final CancelToken token;
    private final boolean executing;

    private EngineCommand(SessionLocal session, String sql, CancelToken token, boolean executing) {
        super(session, sql, withoutParameters(session));
        this.token = token;
        this.executing = executing;
    }

    static EngineCommand planning(SessionLocal session, String sql, CancelToken token) {
        return new EngineCommand(session, sql, token, false);
    }

    /** It names all base tables, as H2's own list misses those of nested views. */
    static EngineCommand executing(
            SessionLocal session, String sql, Collection<StoredTable> tables, CancelToken token) {
        EngineCommand command = new EngineCommand(session, sql, token, true);
        tables.forEach(table -> command.tables.add(table.table()));
        return command;
    }

    /** Whether the session is in a statement, and not between two or planning one. */
    static boolean isInStatement(SessionLocal session) {
        Command current = session.getCurrentCommand();
        return current instanceof EngineCommand ours ? ours.executing : current != null;
    }

    @Override
    public Set<DbObject> getDependencies() {
        return tables;
    }

    /** H2 calls this while it runs a sub-query. */
    @Override
    protected void checkCanceled() {
        token.check();
    }

    /** CANCEL_SESSION ends up here. */
    @Override
    public void cancel() {
        token.cancel();
    }

    /** INFORMATION_SCHEMA.SESSIONS prints the running command of every session, with its parameters. */
    private static Prepared withoutParameters(SessionLocal session) {
        Prepared nothing = new NoOperation(session);
        nothing.setParameterList(new ArrayList<>());
        return nothing;
    }
}
