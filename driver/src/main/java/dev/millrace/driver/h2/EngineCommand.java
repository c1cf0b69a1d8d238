package dev.millrace.driver.h2;

import dev.millrace.executor.task.CancelToken;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.h2.command.CommandContainer;
import org.h2.command.Prepared;
import org.h2.command.dml.NoOperation;
import org.h2.engine.DbObject;
import org.h2.engine.SessionLocal;

/** What H2 sees as the running command. It names all base tables, as H2's own list misses those of nested views. */
final class EngineCommand extends CommandContainer {
    private final Set<DbObject> tables = new HashSet<>();
    private final CancelToken token;

    EngineCommand(SessionLocal session, String sql, Collection<StoredTable> tables, CancelToken token) {
        super(session, sql, withoutParameters(session));
        tables.forEach(table -> this.tables.add(table.table()));
        this.token = token;
    }

    /** INFORMATION_SCHEMA.SESSIONS prints the running command of every session, with its parameters. */
    private static Prepared withoutParameters(SessionLocal session) {
        Prepared nothing = new NoOperation(session);
        nothing.setParameterList(new ArrayList<>());
        return nothing;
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
}
