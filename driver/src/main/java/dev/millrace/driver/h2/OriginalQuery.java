package dev.millrace.driver.h2;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.policy.H2Preview;
import dev.millrace.driver.policy.Step;
import dev.millrace.executor.task.CancelToken;
import java.sql.Statement;
import org.h2.command.Command;
import org.h2.command.CommandContainer;
import org.h2.command.CommandInterface;
import org.h2.command.query.Query;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.expression.ParameterInterface;
import org.h2.jdbc.JdbcPreparedStatement;
import org.h2.message.DbException;
import org.h2.result.ResultInterface;
import org.jspecify.annotations.Nullable;

/**
 * The application's text as H2 has prepared it, for one execution. It runs the query past H2's JDBC classes, which would
 * commit, log an error and tell the listener if that run were given up.
 */
public final class OriginalQuery implements AutoCloseable {
    private final H2Session owner;
    private final SessionLocal session;
    private final Statement statement;
    private final String sql;

    private @Nullable CommandInterface command;
    private @Nullable Query query;
    private @Nullable QuerySources sources;

    private long schemaVersion;

    /** Whether H2's JDBC statement would have to prepare the text once more. */
    private boolean preparedForNothing;

    OriginalQuery(H2Session owner, SessionLocal session, Statement statement, String sql) {
        this.owner = owner;
        this.session = session;
        this.statement = statement;
        this.sql = sql;
    }

    /**
     * Has H2 prepare the text if it has not yet, and reads its plan.
     *
     * @param selects how often the text has that keyword
     * @param limited whether the text or the statement limits the rows
     */
    public H2Preview preview(int selects, boolean limited) {
        Query prepared = prepared();
        if (prepared == null) {
            return H2Preview.of(H2Preview.Kind.SIDE_EFFECTS);
        }
        if (H2PlanReader.isCheap(prepared, selects)) {
            return H2Preview.CHEAP;
        }
        if (session.isLazyQueryExecution() && H2PlanReader.streams(prepared)) {
            return H2Preview.STREAMS;
        }
        return new H2Preview(
                sources(prepared).kind(),
                H2PlanReader.leastNanos(prepared, limited),
                !limited || H2PlanReader.hasStablePages(prepared));
    }

    /** As {@link QuerySources#dataVersion}; 0 if H2 has not been asked to prepare the text. */
    public long dataVersion() {
        return sources == null ? 0 : sources.dataVersion();
    }

    /** Whether {@link #run} saves H2 a preparation, and so is better even for a query that needs no deadline. */
    public boolean isWorthRunning() {
        return preparedForNothing;
    }

    /**
     * Runs the query as an attempt of the statement.
     *
     * @return null if only H2's JDBC statement can run it, which has then not begun
     * @throws H2FailureException with H2's error, or its cancellation at the deadline
     */
    public H2Results.@Nullable Result run(SessionStatement within, CancelToken token, long deadline, long maxRows) {
        Query prepared = prepared();
        H2Preview.Kind kind = prepared == null
                ? H2Preview.Kind.SIDE_EFFECTS
                : sources(prepared).kind();
        if (prepared == null || kind == H2Preview.Kind.SIDE_EFFECTS || !hasAllParameters(prepared)) {
            return null;
        }
        boolean stoppable = kind == H2Preview.Kind.STOPPABLE;
        Command own = (Command) requireNonNull(command);
        ResultInterface rows = null;
        try {
            prepared.setCommand(within.startAttempt(
                    own.getDependencies(),
                    stoppable ? token : within.cancelled(),
                    stoppable ? deadline : Step.NO_DEADLINE));
            rows = within.onThisThread(() -> H2FailureException.guardExecution(() -> prepared.query(maxRows)));
        } catch (DbException e) {
            throw new H2FailureException(e);
        } finally {
            prepared.setCommand(own);
            if (rows == null) {
                QuerySources.resetRecursions(prepared);
            }
            H2FailureException.guardAction(within::endAttempt);
        }
        if (rows.isLazy()) {
            // Nothing has been computed yet, and the rest needs a statement that stays open.
            rows.close();
            return null;
        }
        return H2Results.ofOriginal(rows);
    }

    /** Lets H2 use its preparation of a plain statement's text again. */
    @Override
    public void close() {
        if (command != null && !(statement instanceof JdbcPreparedStatement)) {
            command.close();
        }
        command = null;
        query = null;
        sources = null;
    }

    /** Null unless the text is a single query that H2 accepts. */
    private @Nullable Query prepared() {
        Database database = owner.database();
        if (command == null || schemaVersion != database.getModificationMetaId()) {
            close();
            schemaVersion = database.getModificationMetaId();
            try {
                command =
                        statement instanceof JdbcPreparedStatement prepared ? H2Internals.command(prepared) : prepare();
                recompileIfRequired(command);
            } catch (H2FailureException rejected) {
                // H2 raises that again by itself.
                close();
                return null;
            }
            query = command instanceof CommandContainer single && H2Internals.prepared(single) instanceof Query only
                    ? only
                    : null;
        }
        return query;
    }

    private CommandInterface prepare() {
        owner.names().beforePreparing(sql);
        Command prepared = H2FailureException.guardUsersText(() -> session.prepareLocal(sql));
        preparedForNothing = !prepared.isCacheable() || owner.database().getSettings().queryCacheSize == 0;
        return prepared;
    }

    /** H2 does this before each run of a query with LIKE, for one, and only then finds its index range. */
    private void recompileIfRequired(CommandInterface own) {
        if (own instanceof CommandContainer single
                && H2Internals.prepared(single) instanceof Query outdated
                && outdated.needRecompile()
                && hasAllParameters(outdated)) {
            owner.recompilations().recompile(single);
            preparedForNothing |= H2Internals.prepared(single).needRecompile();
        }
    }

    /** The answer for a statement that is prepared once is kept, as it takes longer to find than a look-up takes. */
    private QuerySources sources(Query prepared) {
        if (sources == null) {
            sources = statement instanceof JdbcPreparedStatement && !preparedForNothing
                    ? owner.knownSources().computeIfAbsent(prepared, key -> QuerySources.of(key, sql))
                    : QuerySources.of(prepared, sql);
        }
        return sources;
    }

    private static boolean hasAllParameters(Query prepared) {
        for (ParameterInterface parameter : prepared.getParameters()) {
            if (!parameter.isValueSet()) {
                return false;
            }
        }
        return true;
    }
}
