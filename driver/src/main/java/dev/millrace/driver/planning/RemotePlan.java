package dev.millrace.driver.planning;

import dev.millrace.driver.cache.PlanCache;
import dev.millrace.driver.cache.RemoteStatistics;
import dev.millrace.driver.h2.RemoteCatalog;
import dev.millrace.driver.h2.RemoteSession;
import dev.millrace.driver.h2.ResultColumn;
import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Optimizer;
import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.property.Latitude;
import dev.millrace.planner.sqlgen.RemoteReads;
import dev.millrace.planner.sqlgen.SingleStatement;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.List;

/**
 * All that is needed to run a query on a server again with the same parameter values.
 *
 * @param decision unless its route is H2, with a plan that reads only the statement's parts
 * @param columns empty if the route is H2
 * @param limited whether it has a row limit and may be one page of several, whose rows depend on the plan
 */
public record RemotePlan(
        Decision decision,
        SingleStatement statement,
        List<ResultColumn> columns,
        Host host,
        RemoteCatalog catalog,
        Statistics statistics,
        boolean limited) {
    /** A plan outlives this much growth or shrinkage of its tables. */
    private static final double TOLERATED_CHANGE = 0.25;

    /** The server builds a whole result before it sends any row, on a heap of unknown size. */
    private static final double MAX_VALUES = 20_000_000;

    /**
     * Takes a query that the server has just accepted from its text to a decision.
     *
     * @throws UnsupportedQueryException if only the server can run it
     * @throws MemoryRefusedException if the budget has no room for planning it
     */
    public static RemotePlan of(
            RemoteSession session,
            PlanCache.Key query,
            PlanningJob job,
            Optimizer.Observer observer,
            MemoryBudget budget) {
        try (PlanningMemory memory =
                PlanningMemory.reserve(budget, job.sql(), query.parameters().values(), job.token())) {
            return plan(session, query, job, memory.watching(observer), memory);
        }
    }

    private static RemotePlan plan(
            RemoteSession session,
            PlanCache.Key query,
            PlanningJob job,
            Optimizer.Observer observer,
            PlanningMemory memory) {
        List<Token> tokens = Lexer.tokenize(job.sql(), job.token()::check);
        RemoteCatalog catalog = session.newCatalog();
        Host host = session.hostFor(tokens, catalog);
        BoundStatement bound = new BoundStatement(
                job.sql(), query.parameters().values(), query.maxRows(), memory.watching(catalog), host, job.token());
        bound.requireMetadataWithoutValues();
        boolean limited = bound.isLimited() && !Latitude.of(bound.plan()).fixesRows();
        Statistics statistics = new RemoteStatistics(catalog);

        List<List<String>> joinOrders = job.settings().mode().ignoresCost()
                        || !Plans.contains(bound.plan().root(), JoinNode.class::isInstance)
                ? List.of()
                : Lists.map(session.joinOrders(job.sql()), aliases -> Lists.map(aliases, host.dialect()::comparable));
        Decision decision = bound.decide(host, statistics, job.settings(), List.of(), joinOrders, observer);
        if (decision.route() == Route.H2) {
            return new RemotePlan(decision, SingleStatement.NONE, List.of(), host, catalog, statistics, limited);
        }
        RemoteReads reads = new RemoteReads(decision.plan());
        requireModestSize(reads.statement(), statistics);
        // The description must be no older than the catalog, which is all that later runs check.
        List<ResultColumn> current = session.describe(job.sql());
        bound.requireSameTypes(current);
        return new RemotePlan(
                decision.withPlan(reads.plan()), reads.statement(), current, host, catalog, statistics, limited);
    }

    /** A limited query must have the plan that it would get now, because its other pages will. */
    public boolean fits(RemoteCatalog.State state) {
        double tolerance = limited ? 0 : TOLERATED_CHANGE;
        return state.rowCounts().entrySet().stream().allMatch(table -> {
            double planned = statistics.rowCount(table.getKey());
            return Math.abs((double) table.getValue() - planned) <= tolerance * planned;
        });
    }

    private static void requireModestSize(SingleStatement statement, Statistics statistics) {
        Estimator estimator = new Estimator(statistics);
        double rows = statement.parts().stream()
                .mapToDouble(part -> estimator.rows(part.query().source()))
                .sum();
        if (rows * statement.width() > MAX_VALUES) {
            throw new UnsupportedQueryException(
                    ReasonCode.TOO_MANY_REMOTE_ROWS, "the server would have to hold too many rows for the engine");
        }
    }
}
