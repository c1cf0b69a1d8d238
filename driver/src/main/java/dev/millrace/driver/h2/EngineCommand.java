package dev.millrace.driver.h2;

import dev.millrace.executor.task.CancelToken;
import java.util.ArrayList;
import java.util.Set;
import org.h2.command.Command;
import org.h2.command.CommandContainer;
import org.h2.command.Prepared;
import org.h2.command.dml.NoOperation;
import org.h2.engine.DbObject;
import org.h2.engine.SessionLocal;
import org.h2.expression.Parameter;
import org.jspecify.annotations.Nullable;

/** What H2, and through it other sessions, see as the running command while Millrace works on a query. */
public final class EngineCommand extends CommandContainer {
    private final Set<DbObject> tables;
    private final CancelToken token;
    private final Runnable onCancel;
    private final boolean executing;

    /**
     * @param tables those whose snapshots the statement starts; null while it is only planned
     * @param parameters INFORMATION_SCHEMA.SESSIONS prints them with the running command of every session
     */
    @SuppressWarnings("NonApiType") // H2 takes no other list.
    public EngineCommand(
            SessionLocal session,
            String sql,
            ArrayList<Parameter> parameters,
            @Nullable Set<DbObject> tables,
            CancelToken token,
            Runnable onCancel) {
        super(session, sql, withParameters(session, parameters));
        this.tables = tables == null ? Set.of() : tables;
        this.executing = tables != null;
        this.token = token;
        this.onCancel = onCancel;
    }

    /** Whether the session is in a statement, and not between two or planning one. */
    public static boolean isInStatement(SessionLocal session) {
        Command current = session.getCurrentCommand();
        return current instanceof EngineCommand ours ? ours.executing : current != null;
    }

    @Override
    public Set<DbObject> getDependencies() {
        return tables;
    }

    /** H2 calls this once in 128 rows of a SELECT. */
    @Override
    protected void checkCanceled() {
        token.check();
    }

    /** CANCEL_SESSION ends up here. */
    @Override
    public void cancel() {
        onCancel.run();
    }

    @SuppressWarnings("NonApiType")
    private static Prepared withParameters(SessionLocal session, ArrayList<Parameter> parameters) {
        Prepared nothing = new NoOperation(session);
        nothing.setParameterList(parameters);
        return nothing;
    }
}
