package dev.millrace.driver.h2;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.h2.command.Command;
import org.h2.command.CommandContainer;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.command.query.SelectUnion;
import org.h2.engine.IsolationLevel;
import org.h2.engine.SessionLocal;
import org.h2.engine.User;
import org.h2.expression.ExpressionVisitor;
import org.h2.index.QueryExpressionIndex;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbc.JdbcPreparedStatement;
import org.h2.message.DbException;
import org.h2.mvstore.MVMap;
import org.h2.result.ResultInterface;
import org.jspecify.annotations.Nullable;

/** The embedded session behind a connection. Apart from {@link #lock}, its methods need the session to be locked. */
public final class H2Session {
    private static final String SYSTEM_TABLE_MAP = "table.0";

    private final SessionLocal session;
    private final ConfirmedReadings readings;
    private final MVMap<?, ?> systemTable;
    private final MadeUpNames names;
    private final Recompilations recompilations = new Recompilations();
    private SchemaStamp stamp;
    private boolean keptLastPlan;

    /**
     * A query as H2 prepares it.
     *
     * @param host types expressions as that query does
     * @param joinOrders the aliases in each FROM clause, outside subqueries, in the order in which H2 would join them
     */
    public record PreparedQuery(
            List<ResultColumn> columns, Host host, List<List<String>> joinOrders, boolean deterministic) {}

    /** @param connection one of H2's to a database in this JVM */
    public H2Session(Connection connection) {
        session = (SessionLocal) ((JdbcConnection) connection).getSession();
        readings = new ConfirmedReadings(session);
        names = new MadeUpNames(session);
        systemTable = session.getDatabase().getStore().getMvStore().openMap(SYSTEM_TABLE_MAP);
        stamp = new SchemaStamp(session, systemTable);
    }

    public void lock() {
        session.lock();
    }

    public void unlock() {
        session.unlock();
    }

    /** The same object for as long as nothing has changed. */
    public SchemaStamp stamp() {
        if (!stamp.isCurrent(session, systemTable)) {
            stamp = new SchemaStamp(session, systemTable);
        }
        return stamp;
    }

    /** Whether the session is open, and not in the middle of a statement that has called back into the application. */
    public boolean isIdle() {
        return !session.isClosed() && session.getCurrentCommand() == null;
    }

    /** Consumes a time-out or cancellation of the session, as H2 does when it raises one, so that it hits only once. */
    public void clearCancellation() {
        setQueryTimeout(session.getQueryTimeout());
    }

    /** Whether the database is shutting down, or another session is in the middle of DDL. */
    public boolean isBeingAltered() {
        return session.isClosed()
                || H2FailureException.guard(() -> session.getDatabase().isClosing()
                        || Arrays.stream(session.getDatabase().getSessions(false))
                                .map(SessionLocal::getCurrentCommand)
                                .anyMatch(command -> command != null && !command.isTransactional()));
    }

    public boolean isAdmin() {
        User user = session.getUser();
        return user != null && user.isValid() && user.isAdmin();
    }

    /** The first setting in force under which the binder would misread a query, if there is one. */
    public Optional<String> unsupportedSetting() {
        return H2Dialect.unsupportedSetting(session);
    }

    /**
     * What the plan of H2's own says about a query's work.
     *
     * @param statement one of H2's; if it is not a prepared one, H2 mostly keeps the plan for when it runs the text
     * @param selects how often the text has that keyword
     * @param limited whether the caller may want only the first rows
     * @param once whether a plan would serve no further execution
     */
    public Outlook outlook(Statement statement, String sql, int selects, boolean limited, boolean once) {
        boolean mayStop = limited || session.isLazyQueryExecution();
        if (statement instanceof JdbcPreparedStatement prepared) {
            return PlanOutlook.of(H2Internals.command(prepared), selects, mayStop, once, session);
        }
        names.beforePreparing(sql);
        return H2FailureException.guard(() -> {
            try (Command command = session.prepareLocal(sql)) {
                keptLastPlan = command.isCacheable() && session.getDatabase().getSettings().queryCacheSize > 0;
                return PlanOutlook.of(command, selects, mayStop, once, session);
            }
        });
    }

    /** Whether H2 kept the plan that {@link #outlook} last had it make, or will have to make it again. */
    public boolean keptLastPlan() {
        return keptLastPlan;
    }

    public boolean isLazy() {
        return session.isLazyQueryExecution();
    }

    /** Whether H2 would answer a repeated query with the result that it already has. */
    public boolean reusesResults() {
        return session.getDatabase().getOptimizeReuseResults()
                && !session.isLazyQueryExecution()
                && session.getIsolationLevel() != IsolationLevel.READ_UNCOMMITTED;
    }

    /** True only if a statement would see the roots; false also if it takes one to tell. */
    public boolean stillSees(TableRoots roots) {
        return roots.areStillSeenBy(session);
    }

    /** In milliseconds; 0 for none. */
    public int queryTimeout() {
        return session.getQueryTimeout();
    }

    /** Unlike the SQL statement, this invalidates no plan. */
    public void setQueryTimeout(int millis) {
        try {
            session.setQueryTimeout(millis);
        } catch (DbException e) {
            // A SHUTDOWN may have ended the session under its query, whose own failure is the one to report.
            if (!session.isClosed()) {
                throw e;
            }
        }
    }

    /** To be called before each execution of a query whose {@link #parametersOf parameters} nobody asks for. */
    public void beforeExecution(Statement statement) {
        recompilations.beforeExecution(statement);
    }

    public QueryParameters parametersOf(Statement statement) {
        return recompilations.parametersOf(statement);
    }

    /** Prepares afresh, which checks syntax and rights against the schema as it is now. */
    public PreparedQuery prepare(String sql, QueryParameters parameters) {
        return H2FailureException.guard(() -> {
            if (!(H2FailureException.guardUsersText(() -> names.prepareAside(sql, parameters))
                    instanceof Query query)) {
                throw new UnsupportedQueryException("not a query");
            }
            ResultInterface metadata = query.queryMeta();
            List<ResultColumn> columns = IntStream.range(0, metadata.getVisibleColumnCount())
                    .mapToObj(index -> new ResultColumn(metadata, index))
                    .toList();
            List<List<String>> joinOrders = new ArrayList<>();
            addJoinOrders(query, joinOrders);
            return new PreparedQuery(
                    columns,
                    new H2Host(session, parameters.seen()),
                    joinOrders,
                    query.isEverything(ExpressionVisitor.DETERMINISTIC_VISITOR));
        });
    }

    /** H2 brings a prepared statement's metadata up to date when it runs it. This does so if the engine runs it instead. */
    public void refreshMetadata(Statement statement, List<ResultColumn> current) {
        if (statement instanceof JdbcPreparedStatement prepared
                && H2Internals.command(prepared) instanceof CommandContainer command
                && H2Internals.prepared(command).needRecompile()) {
            // A value that H2 has rejected leaves the statement half prepared, and without metadata to compare.
            if (!command.getParameters().isEmpty() || !describes(current, command.queryMeta())) {
                SidePreparation.recompile(command);
            }
        }
    }

    public ReadableTables readableTables() {
        return new ReadableTables(session);
    }

    public H2Catalog newCatalog() {
        return new H2Catalog(session, readings.under(stamp()));
    }

    /** Does work that comes before a query's statement, so that other sessions can see the query and cancel it. */
    public <T> T asRunning(String sql, CancelToken token, Supplier<T> work) {
        H2FailureException.guard(
                () -> H2Internals.setCurrentCommand(session, EngineCommand.planning(session, sql, token)));
        try {
            return work.get();
        } finally {
            H2FailureException.guard(() -> H2Internals.setCurrentCommand(session, null));
        }
    }

    public StatementScope openStatement(String sql, Collection<StoredTable> tables, CancelToken token) {
        names.takeThoseOfPlans();
        return StatementScope.open(session, sql, tables, token);
    }

    private void addJoinOrders(@Nullable Query query, List<List<String>> orders) {
        if (query instanceof SelectUnion union) {
            addJoinOrders(union.getLeft(), orders);
            addJoinOrders(union.getRight(), orders);
        } else if (query instanceof Select select && select.getTopTableFilter() != null) {
            List<String> aliases = new ArrayList<>();
            select.getTopTableFilter().visit(filter -> {
                aliases.add(H2Dialect.of(session).comparable(filter.getTableAlias()));
                if (filter.getIndex() instanceof QueryExpressionIndex derived) {
                    addJoinOrders(derived.getQuery(), orders);
                }
            });
            orders.add(aliases);
        }
    }

    private static boolean describes(List<ResultColumn> columns, ResultInterface metadata) {
        return metadata.getVisibleColumnCount() == columns.size()
                && IntStream.range(0, columns.size())
                        .allMatch(index -> columns.get(index).describes(metadata, index));
    }
}
