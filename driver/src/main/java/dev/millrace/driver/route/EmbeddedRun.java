package dev.millrace.driver.route;

import dev.millrace.driver.cache.PlanCache;
import dev.millrace.driver.cache.PlannedQuery;
import dev.millrace.driver.cache.ResultCache;
import dev.millrace.driver.config.Mode;
import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Results;
import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.StatementScope;
import dev.millrace.driver.h2.TableRoots;
import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.ResultRows;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.Optional;

/** Carries out a decision for the engine, as one statement of H2's. */
final class EmbeddedRun {
    /** A query may wait for a core for this share of its estimated time in H2. */
    private static final double WAITING_SHARE = 0.5;

    private final H2Session session;
    private final Engine engine;
    private final Backend.Job job;
    private final PlanCache.Key key;
    private final PlannedQuery query;

    EmbeddedRun(H2Session session, Engine engine, Backend.Job job, PlanCache.Key key, PlannedQuery query) {
        this.session = session;
        this.engine = engine;
        this.job = job;
        this.key = key;
        this.query = query;
    }

    /** @param results is given the rows, if H2 would keep its own */
    H2Results.Result inEngine(ResultCache results) {
        try (StatementScope scope = open(job.token())) {
            Workers workers = new Workers(job.settings().threads(), job.token(), Lifecycle::runningStatements);
            long patience = (long) (query.decision().originalCost() * WAITING_SHARE);
            ResultRows rows = workers.inTurn(patience, () -> engine.run(query, scope, workers, Profile.OFF));
            if (job.settings().mode() == Mode.VERIFY) {
                return result(new Verifier(engine, job, key).verify(query, rows, scope, workers));
            }
            if (engine.reusesResults() && session.reusesResults() && rows instanceof RowSet onHeap) {
                scope.roots(query.tables().values())
                        .ifPresent(roots -> results.put(job.sql(), key, query, roots, onHeap));
            }
            return result(rows);
        }
    }

    /** Runs the plan for its figures alone, and counts its rows. */
    long profiled(Profile profile) {
        try (StatementScope scope = open(job.token())) {
            return engine.run(query, scope, new Workers(job.settings().threads(), job.token()), profile)
                    .discard();
        }
    }

    /** Whether the statement's snapshot is the one that an earlier result was computed from. */
    boolean sees(TableRoots roots) {
        try (StatementScope scope = open(job.token())) {
            return scope.sees(roots);
        }
    }

    /** H2's result for the original text; nothing if H2 is not done in time, or takes too much of the heap. */
    Optional<H2Results.Result> inH2Within(long nanos) {
        TrialLimit limit = new TrialLimit(nanos, engine.budget()::available);
        try (StatementScope scope =
                open(new CancelToken(() -> limit.isReached() || job.token().isCancelled()))) {
            String sql = SqlText.withoutFinalSemicolons(job.sql());
            return Optional.of(scope.originalResult(sql, key.parameters(), key.maxRows()));
        } catch (QueryCancelledException | H2FailureException e) {
            job.token().check();
            if (!limit.isReached()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private H2Results.Result result(ResultRows rows) {
        return H2Results.of(query.prepared().columns(), rows);
    }

    private StatementScope open(CancelToken token) {
        StatementScope scope = session.openStatement(job.sql(), query.tables().values(), token);
        try {
            if (!query.facts().holdAt(session.stamp())) {
                throw new UnsupportedQueryException(Reasons.SCHEMA_CHANGED);
            }
            session.refreshMetadata(job.statement(), query.prepared().columns());
            return scope;
        } catch (RuntimeException | Error e) {
            scope.close();
            throw e;
        }
    }
}
