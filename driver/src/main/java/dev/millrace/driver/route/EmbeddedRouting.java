package dev.millrace.driver.route;

import dev.millrace.driver.cache.PlanCache;
import dev.millrace.driver.cache.PlannedQuery;
import dev.millrace.driver.cache.ResultCache;
import dev.millrace.driver.config.Mode;
import dev.millrace.driver.explain.Inspection;
import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Parameters;
import dev.millrace.driver.h2.H2Results;
import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.QueryParameters;
import dev.millrace.driver.history.Lessons;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Optimizer;
import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the route of the queries that triage has not settled, from what one connection remembers or else by planning.
 * Loading this class loads the engine.
 */
final class EmbeddedRouting {
    /** So many plans in a row must end in H2 before other values are spared the planning. */
    private static final int AGREEMENTS = 4;

    /** What the engine costs at least, for a query that was too cheap to be searched. */
    private static final double LEAST_ENGINE_NANOS = 1_000_000;

    /** Columns are loaded against the first estimate only if the engine is then so many times as fast. */
    private static final double CLEAR_MARGIN = 2;

    private final H2Session session;
    private final Engine engine;
    private final Triage triage;
    private final PlanCache plans;

    /** Plans that leave nothing to H2, for the shapes in which it has proved slow or has run often. */
    private final PlanCache enginePlans;

    private final ResultCache results;
    private final Verdicts verdicts = Verdicts.afterPlanning();
    private final Verdicts failures = Verdicts.afterFailing();

    /** The queries that one verdict is for. The text of a paged query counts, by its hash; of others only the shape. */
    private record Family(long shape, int text, int parameterTypes, boolean paged) {
        static Family of(Backend.Job job, boolean byText) {
            Backend.Query query = job.query();
            return new Family(
                    query.outline().shape(),
                    byText ? job.sql().hashCode() : 0,
                    H2Parameters.typesOf(job.statement()),
                    query.paged());
        }
    }

    /**
     * The outcome of weighing a plan against what was measured.
     *
     * @param query null for the original text in H2
     */
    private record Pick(@Nullable PlannedQuery query, String reason) {}

    EmbeddedRouting(H2Session session, Engine engine, Triage triage) {
        this.session = session;
        this.engine = engine;
        this.triage = triage;
        this.plans = new PlanCache(engine.caches());
        this.enginePlans = new PlanCache(engine.caches());
        this.results = new ResultCache(engine.caches());
    }

    /** The last result, if it is certain to be current without a statement being started; else null. */
    Backend.@Nullable Answer reuseAtOnce(Backend.Query query) throws SQLException {
        ResultCache.Entry earlier = results.find(query.sql()).orElse(null);
        if (earlier == null
                || !session.stillSees(earlier.roots())
                || !answers(
                        earlier,
                        session.parametersOf(query.statement()),
                        query.statement().getLargeMaxRows())) {
            return null;
        }
        session.refreshMetadata(query.statement(), earlier.query().prepared().columns());
        return reused(earlier);
    }

    Backend.Choice choose(Backend.Job job) throws SQLException {
        QueryParameters parameters = session.parametersOf(job.statement());
        long maxRows = job.statement().getLargeMaxRows();
        Optional<Backend.Choice> reused = reuse(job, parameters, maxRows);
        if (reused.isPresent()) {
            return reused.get();
        }
        PlanCache.Key key = new PlanCache.Key(Triage.withoutComments(job.sql()), parameters, maxRows);
        Optional<PlannedQuery> cached = plans.find(key, session.stamp());
        if (job.settings().mode() != Mode.AUTO) {
            return accept(
                    job,
                    key,
                    cached.orElseGet(() -> plan(job, key, plans)),
                    Reasons.of(job.settings().mode()));
        }
        Optional<Backend.Declined> verdict = recentFailure(job)
                .or(() -> cached.isPresent() ? Optional.empty() : verdicts.find(Family.of(job, false)))
                .or(() -> cached.isPresent() || !job.query().paged() ? Optional.empty() : verdictForPage(job));
        if (verdict.isPresent()) {
            return verdict.get();
        }
        return cached.isPresent() ? byEstimates(job, key, cached.get(), System.nanoTime()) : afterPlanning(job, key);
    }

    Optional<Backend.Declined> recentFailure(Backend.Job job) {
        return failures.find(Family.of(job, false));
    }

    /** As {@link Backend#inspect}. The new plan takes the place of the cached one. */
    Inspection inspect(Backend.Job job, Supplier<Optimizer.Observer> observers) throws SQLException {
        PlanCache.Key key = new PlanCache.Key(
                Triage.withoutComments(job.sql()),
                session.parametersOf(job.statement()),
                job.statement().getLargeMaxRows());
        Deque<QueryPlanner.Result> planned = new ArrayDeque<>();
        Pick pick = foresee(job, key, variant -> {
            planned.add(planAfresh(variant, key, observers.get()));
            return planned.getLast().query();
        });
        QueryPlanner.Result shown = pick.query() == null ? planned.getFirst() : planned.getLast();
        PlannedQuery query = shown.query();
        Optional<String> avoided = pick.query() == null
                ? Optional.of(pick.reason())
                : engine.differences().reasonToAvoid(key.text());
        return new Inspection(
                query.decision(),
                avoided.isPresent() ? Route.H2 : query.decision().route(),
                avoided.orElse(pick.reason()),
                query.tables().values().stream().allMatch(session.readableTables()::contains)
                        ? shown.statistics()
                        : null,
                shown.warnings(),
                null,
                new EmbeddedRun(session, engine, job, key, query)::profiled);
    }

    void clear() {
        plans.clear();
        enginePlans.clear();
        results.clear();
        verdicts.clear();
        failures.clear();
    }

    /** What {@link #choose} would do without a cached plan, but for running anything or learning from it. */
    private Pick foresee(Backend.Job job, PlanCache.Key key, Function<Backend.Job, PlannedQuery> planner) {
        PlannedQuery query = planner.apply(job);
        Mode mode = job.settings().mode();
        Backend.Declined triaged = mode == Mode.AUTO && isPinned(job, query) ? triage.verdict(job.query()) : null;
        if (triaged != null) {
            return new Pick(null, triaged.reason());
        }
        plans.put(key, query);
        return mode == Mode.AUTO
                ? pick(job, query, () -> planner.apply(job.withMode(Mode.ENGINE)))
                : new Pick(query, Reasons.of(mode));
    }

    /** A verdict outlives small changes of a table. One of triage must not, since other connections ask triage itself. */
    private Optional<Backend.Declined> verdictForPage(Backend.Job job) {
        return verdicts.find(Family.of(job, true))
                .filter(verdict -> !Triage.gave(verdict) || triage.verdict(job.query()) != null);
    }

    private Optional<Backend.Choice> reuse(Backend.Job job, QueryParameters parameters, long maxRows) {
        return results.find(job.sql())
                .filter(earlier -> answers(earlier, parameters, maxRows))
                .filter(earlier ->
                        new EmbeddedRun(session, engine, job, earlier.key(), earlier.query()).sees(earlier.roots()))
                .map(earlier -> new Backend.Accepted(() -> reused(earlier)));
    }

    private boolean answers(ResultCache.Entry earlier, QueryParameters parameters, long maxRows) {
        return session.reusesResults()
                && earlier.key().maxRows() == maxRows
                && earlier.key().parameters().equals(parameters)
                && earlier.query().facts().holdAt(session.stamp())
                && engine.differences().reasonToAvoid(earlier.key().text()).isEmpty();
    }

    private static Backend.Answer reused(ResultCache.Entry earlier) {
        return new Backend.Answer(earlier.query().decision().route(), Reasons.REUSED, earlier.rows());
    }

    private Backend.Choice afterPlanning(Backend.Job job, PlanCache.Key key) {
        long start = System.nanoTime();
        PlannedQuery query;
        try {
            query = plan(job, key, plans);
        } catch (UnsupportedQueryException refusal) {
            Backend.Declined declined = new Backend.Declined(Fallback.reason(refusal));
            verdicts.add(
                    Family.of(job, job.query().paged()),
                    declined.reason(),
                    System.nanoTime() - start,
                    AGREEMENTS,
                    () -> true);
            return declined;
        }
        boolean pinned = isPinned(job, query);
        // Triage may have been skipped, and has the last word on the other pages.
        Backend.Declined triaged = pinned && !triage.goesFirst(job.query()) ? triage.verdict(job.query()) : null;
        if (triaged != null) {
            plans.remove(key);
        }
        Backend.Choice choice = triaged != null ? triaged : byEstimates(job, key, query, start);
        boolean forAnyValues = triaged != null || query.decision().holdsForAnyValues();
        if (!(choice instanceof Backend.Declined declined)) {
            verdicts.remove(Family.of(job, pinned));
        } else if (forAnyValues || !pinned) {
            verdicts.add(
                    Family.of(job, pinned),
                    declined.reason(),
                    System.nanoTime() - start,
                    forAnyValues ? 1 : AGREEMENTS,
                    query.premises(session));
        }
        return choice;
    }

    /** A page of a query whose order is open must take the route of its other pages, whatever has been learned since. */
    private static boolean isPinned(Backend.Job job, PlannedQuery query) {
        return job.query().paged() && query.limited();
    }

    /** @param start when the work for this run began */
    private Backend.Choice byEstimates(Backend.Job job, PlanCache.Key key, PlannedQuery planned, long start) {
        Pick pick = pick(
                job,
                planned,
                () -> enginePlans
                        .find(key, session.stamp())
                        .orElseGet(() -> plan(job.withMode(Mode.ENGINE), key, enginePlans)));
        PlannedQuery query = pick.query();
        if (isPinned(job, planned)) {
            return query == null ? new Backend.Declined(pick.reason()) : accept(job, key, query, pick.reason());
        }
        Lessons lessons = job.query().history().lessons();
        double h2Estimate = h2Estimate(planned.decision());
        return query == null
                ? new Backend.Declined(pick.reason(), nanos -> lessons.ranInH2(nanos, h2Estimate))
                : measured(job, key, query, pick.reason(), start);
    }

    /** @param engineOnly gives a plan that leaves nothing to H2 */
    private static Pick pick(Backend.Job job, PlannedQuery planned, Supplier<PlannedQuery> engineOnly) {
        Decision decision = planned.decision();
        String reason = Reasons.of(decision, Mode.AUTO);
        if (isPinned(job, planned)) {
            return new Pick(decision.route() == Route.H2 ? null : planned, reason);
        }
        Lessons lessons = job.query().history().lessons();
        double h2Estimate = h2Estimate(decision);
        boolean favoured = lessons.favoursEngine(decision.cost().orElse(LEAST_ENGINE_NANOS), h2Estimate);
        if (decision.route() != Route.H2) {
            return favoured ? new Pick(planned, reason) : new Pick(null, Reasons.H2_MEASURED_FASTER);
        }
        if (favoured && lessons.distrustsH2()) {
            PlannedQuery forced = engineOnly.get();
            if (lessons.favoursEngine(forced.decision().cost().orElseThrow(), h2Estimate)) {
                return new Pick(forced, Reasons.H2_MEASURED_SLOWER);
            }
        }
        // A decision for H2 may be due to nothing but columns that, if it stood, would never be loaded.
        if (h2Estimate > LEAST_ENGINE_NANOS
                && decision.cost().isPresent()
                && lessons.hasSpentInH2(decision.cost().orElseThrow() / EngineCosts.LOAD_SHARE)) {
            PlannedQuery forced = engineOnly.get();
            if (lessons.hasSpentInH2(forced.decision().loading())
                    && lessons.favoursEngine(CLEAR_MARGIN * forced.decision().warmCost(), h2Estimate)) {
                return new Pick(forced, Reasons.WORTH_LOADING);
            }
        }
        return new Pick(null, reason);
    }

    /** Runs the plan and learns from its time. Now and then H2 goes first, for as long as the engine usually takes. */
    private Backend.Choice measured(Backend.Job job, PlanCache.Key key, PlannedQuery query, String reason, long start) {
        Backend.Choice choice = accept(job, key, query, reason);
        if (!(choice instanceof Backend.Accepted accepted)) {
            return choice;
        }
        Lessons lessons = job.query().history().lessons();
        return new Backend.Accepted(() -> {
            long planning = System.nanoTime() - start;
            Optional<H2Results.Result> tried = trial(job, key, query);
            if (tried.isPresent()) {
                return new Backend.Answer(Route.H2, Reasons.H2_TRIED, tried.get());
            }
            long running = System.nanoTime();
            try {
                Backend.Answer answer = accepted.run().get();
                lessons.ranInEngine(planning + System.nanoTime() - running);
                failures.remove(Family.of(job, false));
                return answer;
            } catch (MemoryRefusedException | H2FailureException e) {
                if (!job.token().isCancelled()) {
                    failures.add(
                            Family.of(job, false),
                            Fallback.reason(e),
                            System.nanoTime() - start,
                            AGREEMENTS,
                            query.premises(session));
                }
                throw e;
            }
        });
    }

    private Optional<H2Results.Result> trial(Backend.Job job, PlanCache.Key key, PlannedQuery query) {
        Lessons lessons = job.query().history().lessons();
        double h2Estimate = h2Estimate(query.decision());
        // A lazy result would outlive the statement that it is tried in.
        long allowed = session.isLazy() ? 0 : lessons.takeTrial(h2Estimate);
        if (allowed == 0) {
            return Optional.empty();
        }
        long start = System.nanoTime();
        Optional<H2Results.Result> result = new EmbeddedRun(session, engine, job, key, query).inH2Within(allowed);
        long nanos = System.nanoTime() - start;
        if (result.isPresent() && nanos < allowed) {
            lessons.h2Won(nanos, h2Estimate, query.decision().cost().orElseThrow());
        }
        return result;
    }

    /** Measured times are divided by it, so it is never 0. */
    private static double h2Estimate(Decision decision) {
        return Math.max(1, decision.originalCost());
    }

    private Backend.Choice accept(Backend.Job job, PlanCache.Key key, PlannedQuery query, String reason) {
        EmbeddedRun run = new EmbeddedRun(session, engine, job, key, query);
        return engine.differences()
                .reasonToAvoid(key.text())
                .<Backend.Choice>map(Backend.Declined::new)
                .orElseGet(() -> new Backend.Accepted(
                        () -> new Backend.Answer(query.decision().route(), reason, run.inEngine(results))));
    }

    private PlannedQuery plan(Backend.Job job, PlanCache.Key key, PlanCache cache) {
        PlannedQuery query = planAfresh(job, key, BoundStatement.CHECKS).query();
        cache.put(key, query);
        return query;
    }

    private QueryPlanner.Result planAfresh(Backend.Job job, PlanCache.Key key, Optimizer.Observer observer) {
        engine.sweep();
        String sql = SqlText.withoutFinalSemicolons(job.sql());
        QueryPlanner planner = new QueryPlanner(session, engine);
        return session.asRunning(
                job.sql(), job.token(), () -> planner.plan(sql, key.parameters(), key.maxRows(), job, observer));
    }
}
