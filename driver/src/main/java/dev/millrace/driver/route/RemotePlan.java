package dev.millrace.driver.route;

import dev.millrace.driver.cache.PlanCache;
import dev.millrace.driver.cache.RemoteStatistics;
import dev.millrace.driver.config.Mode;
import dev.millrace.driver.h2.RemoteCatalog;
import dev.millrace.driver.h2.RemoteSession;
import dev.millrace.driver.h2.ResultColumn;
import dev.millrace.planner.bind.Binder;
import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.explain.PlanPrinter;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Optimizer;
import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.sqlgen.RemoteReads;
import dev.millrace.planner.sqlgen.SingleStatement;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.List;

/**
 * All that is needed to run a query on a server again with the same parameter values.
 *
 * @param decision unless its route is H2, with a plan that reads only the statement's parts
 * @param limited whether it has a row limit, and so may be one page of several
 */
record RemotePlan(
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
     * Takes one query from its text to a decision.
     *
     * @param columns as the server has just described them
     * @throws UnsupportedQueryException if only the server can run it
     */
    static RemotePlan of(RemoteSession session, PlanCache.Key query, Backend.Job job, List<ResultColumn> columns) {
        List<Token> tokens = Lexer.tokenize(job.sql());
        RemoteCatalog catalog = session.newCatalog();
        Host host = session.hostFor(tokens, catalog);
        SymbolAllocator symbols = new SymbolAllocator();
        QueryPlan bound = new Binder(catalog, host, symbols, query.parameters()).bind(tokens, query.maxRows());
        QueryPlanner.requireSameTypes(bound.columns(), columns);
        boolean limited = Plans.contains(bound.root(), Plans::isLimit);
        Statistics statistics = new RemoteStatistics(catalog);
        RewriteContext context = new RewriteContext(
                bound, symbols, host, statistics, job.settings().disabled());
        boolean engineOnly = job.settings().mode() == Mode.ENGINE;
        List<List<String>> joinOrders = engineOnly || !Plans.contains(bound.root(), JoinNode.class::isInstance)
                ? List.of()
                : Lists.map(session.joinOrders(job.sql()), aliases -> Lists.map(aliases, host.dialect()::comparable));
        Decision decision = new Optimizer(context, QueryPlanner.OBSERVER).optimize(engineOnly, joinOrders);
        if (decision.route() == Route.H2) {
            return new RemotePlan(decision, SingleStatement.NONE, columns, host, catalog, statistics, limited);
        }
        RemoteReads reads = new RemoteReads(decision.plan());
        requireModestSize(reads.statement(), statistics);
        // The first description is older than the catalog, which is all that later runs check.
        List<ResultColumn> current = session.describe(job.sql());
        QueryPlanner.requireSameTypes(bound.columns(), current);
        return new RemotePlan(
                decision.withPlan(reads.plan()), reads.statement(), current, host, catalog, statistics, limited);
    }

    /** A limited query must have the plan that it would get now, because its other pages will. */
    boolean fits(RemoteCatalog.State state) {
        double tolerance = limited ? 0 : TOLERATED_CHANGE;
        return state.rowCounts().entrySet().stream().allMatch(table -> {
            double planned = statistics.rowCount(table.getKey());
            return Math.abs((double) table.getValue() - planned) <= tolerance * planned;
        });
    }

    /** The text of EXPLAIN MILLRACE, which ends with the statement that the server would be sent. */
    String explain(Mode mode) {
        String other = decision.cost().isPresent()
                ? ", " + Reasons.duration(decision.cost().getAsDouble()) + " at best otherwise"
                : "";
        return "Route: " + decision.route().label() + "\nReason: " + Reasons.of(decision, mode)
                + "\nEstimated time: " + Reasons.duration(decision.originalCost()) + " for the original in H2" + other
                + "\n\n"
                + PlanPrinter.print(decision.plan().root(), new Estimator(statistics))
                + (statement.parts().isEmpty() ? "" : "\nRead in one statement: " + statement.sql() + "\n");
    }

    private static void requireModestSize(SingleStatement statement, Statistics statistics) {
        Estimator estimator = new Estimator(statistics);
        double rows = statement.parts().stream()
                .mapToDouble(part -> estimator.rows(part.query().source()))
                .sum();
        if (rows * statement.width() > MAX_VALUES) {
            throw new UnsupportedQueryException("the server would have to hold too many rows for the engine");
        }
    }
}
