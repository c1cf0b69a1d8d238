package dev.millrace.driver.route;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.explain.ExplainedText;
import dev.millrace.driver.explain.Inspection;
import dev.millrace.driver.explain.Measurement;
import dev.millrace.driver.explain.Remedies;
import dev.millrace.driver.h2.H2Results;
import dev.millrace.driver.h2.SideStatement;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.explain.ExplainView;
import dev.millrace.planner.explain.OperatorTree;
import dev.millrace.planner.explain.OperatorView;
import dev.millrace.planner.explain.PlanningTrace;
import dev.millrace.planner.explain.Report;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Route;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Answers one EXPLAIN. It routes the query as an execution would, plans it afresh, and runs it only for ANALYZE. */
final class Explainer {
    private static final String HIDDEN =
            "The query reads a table that this user may not read, so it is shown as written, without figures for its operators";

    private static final String RESTARTED =
            "Memory ran short, so the run began again with spilling. The operators' figures are those of the second attempt";

    private final MillraceCommand.Explain command;
    private final Statement statement;
    private final String sql;
    private final CancelToken token;
    private final @Nullable Backend backend;
    private final List<String> warnings = new ArrayList<>();
    private volatile @Nullable SideStatement runningInH2;

    /** Why the query runs in H2; null for as long as nothing says that it does. */
    private @Nullable String reasonForH2;

    private @Nullable PlanningTrace trace;
    private Report.PlanningTimes times = Report.PlanningTimes.NONE;
    private @Nullable Inspection inspection;
    private @Nullable Measurement measurement;

    /**
     * @param statement H2's own, on which the application has set parameters and a row limit
     * @param sql the query alone
     * @param backend null if nothing is known of this H2's internals
     */
    Explainer(
            MillraceCommand.Explain command,
            Statement statement,
            String sql,
            @Nullable Backend backend,
            CancelToken token) {
        this.command = command;
        this.statement = statement;
        this.sql = sql;
        this.backend = backend;
        this.token = token;
    }

    /** Nothing for a plain EXPLAIN of a query that H2 would run, or would reject. */
    Optional<String> explain(Backend.Job job) throws SQLException {
        try (SideStatement query = SideStatement.like(statement, sql)) {
            // What H2 has prepared for the application is not always the query.
            examine(requireNonNull(backend), statement instanceof PreparedStatement ? job.on(query.statement()) : job);
        } catch (SQLException rejected) {
            if (!command.plain() || token.isCancelled()) {
                throw rejected;
            }
            return Optional.empty();
        }
        return command.plain() && reasonForH2 != null ? Optional.empty() : Optional.of(render());
    }

    /** The same for a statement that is H2's before it is looked at. */
    Optional<String> explainRefusal(String reason) throws SQLException {
        if (command.plain()) {
            return Optional.empty();
        }
        // This raises H2's own exception for invalid SQL or missing rights.
        statement.getConnection().prepareStatement(sql).close();
        reasonForH2 = reason;
        return Optional.of(render());
    }

    boolean serves(Statement candidate) {
        return statement == candidate;
    }

    /** May be called from any thread. */
    void cancel() {
        token.cancel();
        if (backend != null) {
            backend.interrupt();
        }
        SideStatement running = runningInH2;
        if (running != null) {
            running.cancel();
        }
    }

    private void examine(Backend target, Backend.Job job) throws SQLException {
        target.lock();
        try {
            if (!target.isIdle()) {
                reasonForH2 = Reasons.NESTED;
                return;
            }
            reasonForH2 = target.verdict(job).orElse(null);
            if (reasonForH2 == null || !command.plain()) {
                Inspection planned = plan(target, job);
                if (reasonForH2 == null && command.view() == ExplainView.ANALYZE) {
                    measurement = Measurement.of(planned);
                    if (measurement.profile().hasRestarted() && planned.statistics() != null) {
                        warnings.add(RESTARTED);
                    }
                }
            }
            token.check();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError failure) {
            requireNotCancelled(target, failure);
            if (reasonForH2 == null) {
                reasonForH2 = Fallback.reason(failure);
            } else {
                warnings.add("It would run in H2 in any case: " + Fallback.reason(failure));
            }
        } finally {
            target.unlock();
        }
    }

    private Inspection plan(Backend target, Backend.Job job) throws SQLException {
        try {
            Inspection planned = target.inspect(job, this::newTrace);
            inspection = planned;
            warnings.addAll(planned.warnings());
            if (planned.statistics() == null) {
                warnings.add(HIDDEN);
            }
            if (reasonForH2 == null && planned.route() == Route.H2) {
                reasonForH2 = planned.reason();
            }
            return planned;
        } finally {
            times = trace == null ? times : trace.times();
        }
    }

    private PlanningTrace newTrace() {
        trace = new PlanningTrace(BoundStatement.CHECKS, command.view().showsSearch());
        return trace;
    }

    /** Estimates are made on demand, by H2's evaluator or a server, so this needs the session and can fail. */
    private String render() throws SQLException {
        if (backend == null) {
            return command.format().render(bareReport(null));
        }
        backend.lock();
        try {
            return command.format().render(report());
        } catch (RuntimeException | StackOverflowError failure) {
            requireNotCancelled(backend, failure);
            warnings.add("The plan cannot be shown: " + Fallback.reason(failure));
            return command.format().render(bareReport(null));
        } finally {
            backend.unlock();
        }
    }

    private void requireNotCancelled(Backend target, Throwable failure) throws SQLException {
        if (Fallback.isCancellation(failure, token)) {
            token.cancel();
            target.clearCancellation();
            throw H2Results.cancelled();
        }
    }

    private Report bareReport(@Nullable OperatorView plan) {
        return new Report(verdict(), plan, null, null, null, List.of(), List.of());
    }

    private Report report() throws SQLException {
        ExplainView view = command.view();
        Statistics statistics = statistics();
        if (view.showsSearch() && statistics != null) {
            return searchReport(requireNonNull(trace), statistics);
        }
        if (view == ExplainView.LOGICAL || view.showsSearch()) {
            return bareReport(boundTree().map(OperatorTree::build).orElse(null));
        }
        if (reasonForH2 != null) {
            return reportOfH2();
        }
        Report.Analysis analysis = null;
        if (measurement != null) {
            analysis = statistics == null ? measurement.outwardTotals(times) : measurement.totals(times);
        }
        return new Report(verdict(), plan(), null, requireNonNull(inspection).sql(), analysis, List.of(), List.of());
    }

    private Report searchReport(PlanningTrace search, Statistics statistics) {
        if (reasonForH2 != null) {
            warnings.add("The query runs in H2 as written. What follows is the plan that Millrace would use otherwise");
        }
        return command.view() == ExplainView.REWRITES
                ? new Report(verdict(), plan(), null, null, null, search.rewrites(statistics), List.of())
                : new Report(verdict(), plan(), null, null, null, List.of(), search.memo());
    }

    /** H2 runs the query here, once, if it is to be analyzed. */
    private Report reportOfH2() throws SQLException {
        boolean analyze = command.view() == ExplainView.ANALYZE;
        long start = System.nanoTime();
        String h2Plan = new ExplainedText(sql).isExplainableByH2()
                ? askH2((analyze ? "EXPLAIN ANALYZE " : "EXPLAIN ") + sql)
                : null;
        Report.Analysis analysis =
                analyze ? new Report.Analysis(OptionalLong.empty(), times, 0, System.nanoTime() - start, null) : null;
        return new Report(verdict(), plan(), h2Plan, null, analysis, List.of(), List.of());
    }

    private String askH2(String text) throws SQLException {
        try (SideStatement explain = SideStatement.like(statement, text)) {
            runningInH2 = explain;
            if (token.isCancelled()) {
                throw H2Results.cancelled();
            }
            return explain.text();
        } finally {
            runningInH2 = null;
        }
    }

    /** What would run. Even the order of joins follows from statistics, so a user who may not learn them gets the bound plan. */
    private @Nullable OperatorView plan() {
        if (reasonForH2 != null) {
            return boundTree().map(tree -> tree.inH2().build()).orElse(null);
        }
        if (statistics() == null) {
            return boundTree().orElseThrow().build();
        }
        OperatorTree tree = new OperatorTree(
                        requireNonNull(inspection).decision().plan().root())
                .inEngine()
                .foldingExchanges()
                .estimatedFrom(statistics());
        return (measurement == null ? tree : tree.measured(measurement::of)).build();
    }

    private Optional<OperatorTree> boundTree() {
        return Optional.ofNullable(trace)
                .flatMap(PlanningTrace::bound)
                .map(bound -> new OperatorTree(bound).estimatedFrom(statistics()));
    }

    private @Nullable Statistics statistics() {
        return inspection == null ? null : inspection.statistics();
    }

    private Report.Verdict verdict() {
        Decision decision = inspection == null ? null : inspection.decision();
        boolean showsCosts = decision != null && statistics() != null;
        return new Report.Verdict(
                reasonForH2 == null ? requireNonNull(decision).route() : Route.H2,
                reasonForH2 == null ? requireNonNull(inspection).reason() : reasonForH2,
                reasonForH2 == null ? null : Remedies.of(reasonForH2).orElse(null),
                List.copyOf(warnings),
                showsCosts ? OptionalDouble.of(requireNonNull(decision).originalCost()) : OptionalDouble.empty(),
                showsCosts ? requireNonNull(decision).cost() : OptionalDouble.empty());
    }
}
