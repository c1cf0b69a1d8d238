package dev.millrace.driver.planning;

import dev.millrace.driver.cache.PlannedQuery;
import dev.millrace.driver.cache.SampledStatistics;
import dev.millrace.driver.config.Settings;
import dev.millrace.driver.engine.Engine;
import dev.millrace.driver.h2.H2Catalog;
import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.QueryParameters;
import dev.millrace.driver.h2.SchemaStamp;
import dev.millrace.driver.h2.StoredTable;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.memory.Shortages;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Optimizer;
import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.parse.QueryUseOptimizerChecker;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.property.Latitude;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Takes a query on an embedded database from its text to a decision. Loading this class loads the parser and the optimizer. */
public final class QueryPlanner {
    private final H2Session session;
    private final Engine engine;

    /** A planned query, and the statistics that it was planned with. */
    public record Result(PlannedQuery query, Statistics statistics, List<String> warnings) {}

    public QueryPlanner(H2Session session, Engine engine) {
        this.session = session;
        this.engine = engine;
    }

    /**
     * Plans a text afresh.
     *
     * @throws H2FailureException if H2 rejects the text
     * @throws UnsupportedQueryException if only H2 can run it
     * @throws MemoryRefusedException if the budget has no room for planning it
     */
    public Result plan(
            String sql, QueryParameters parameters, long maxRows, PlanningJob job, Optimizer.Observer observer) {
        try (PlanningMemory memory = PlanningMemory.reserve(engine.budget(), sql, parameters.values(), job.token())) {
            return plan(sql, parameters, maxRows, job, memory.watching(observer), memory);
        }
    }

    private Result plan(
            String sql,
            QueryParameters parameters,
            long maxRows,
            PlanningJob job,
            Optimizer.Observer observer,
            PlanningMemory memory) {
        Settings settings = job.settings();
        List<Token> tokens = Lexer.tokenize(sql, job.token()::check);
        // H2 would report a second statement as a syntax error.
        QueryUseOptimizerChecker.checkSingleStatement(tokens);
        SchemaStamp stamp = session.stamp();
        H2Catalog catalog = session.newCatalog();
        H2Session.PreparedQuery prepared = session.prepare(sql, parameters);
        session.requireSupportedSettings();
        BoundStatement bound = new BoundStatement(
                sql, parameters.values(), maxRows, memory.watching(catalog), prepared.host(), job.token());
        if (session.stamp() != stamp) {
            // The catalog's facts may be newer than H2's check of the rights.
            prepared = session.prepare(sql, parameters);
        }
        bound.requireSameTypes(prepared.columns());
        // Where the order fixes the rows of every page, the plan is as free as that of any other query.
        boolean limited = bound.isLimited() && !Latitude.of(bound.plan()).fixesRows();
        // Views may bring more tables into the catalog, whose snapshots this query must not start.
        Map<BaseTable, StoredTable> tables = new LinkedHashMap<>(catalog.tables());
        NamedViews views = bound.views(settings, catalog, prepared.host());
        List<PlannedQuery.TableState> sizes = Lists.map(tables.values(), PlannedQuery.TableState::of);
        Statistics statistics = new SampledStatistics(
                catalog.tables(),
                engine.samples(),
                engine.store(),
                prepared.host(),
                limited,
                engine.memoryForPlanning(limited),
                engine.distortion(),
                memory);
        Decision decision =
                bound.decide(prepared.host(), statistics, settings, views.usable(), prepared.joinOrders(), observer);
        List<ScanNode> storedScans = decision.route() == Route.H2
                ? List.of()
                : Lists.filter(
                        Plans.find(decision.plan().root(), ScanNode.class), scan -> !statistics.isStreamed(scan));
        return new Result(
                new PlannedQuery(
                        decision,
                        prepared,
                        tables,
                        catalog.facts(),
                        limited,
                        sizes,
                        bound.plan(),
                        storedScans,
                        new Shortages()),
                statistics,
                views.problems());
    }
}
