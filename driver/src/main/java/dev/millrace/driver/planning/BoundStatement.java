package dev.millrace.driver.planning;

import dev.millrace.driver.config.Settings;
import dev.millrace.driver.h2.H2Catalog;
import dev.millrace.driver.h2.ResultColumn;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.bind.Binder;
import dev.millrace.planner.catalog.Catalog;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Optimizer;
import dev.millrace.planner.plan.MaterializedView;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.List;

/** The steps from a query's text to a decision that are the same wherever the database is. */
public final class BoundStatement {
    /** With assertions on, as in tests, each pass's result is verified. */
    public static final Optimizer.Observer CHECKS =
            BoundStatement.class.desiredAssertionStatus() ? Optimizer.Observer.SANITY_CHECKS : Optimizer.Observer.NONE;

    private final SymbolAllocator symbols = new SymbolAllocator();
    private final CancelToken token;
    private final Binder binder;
    private final QueryPlan plan;

    /** @throws UnsupportedQueryException if only H2 can run it */
    BoundStatement(String sql, List<Literal> parameters, long maxRows, Catalog catalog, Host host, CancelToken token) {
        this.token = token;
        this.binder = new Binder(catalog, host, symbols, parameters, token::check);
        this.plan = binder.bind(sql, maxRows);
    }

    QueryPlan plan() {
        return plan;
    }

    /** Whether it has a row limit, and so may be one page of several. */
    boolean isLimited() {
        return Plans.contains(plan.root(), Plans::isLimit);
    }

    NamedViews views(Settings settings, H2Catalog catalog, Host host) {
        return NamedViews.bind(settings.materialized(), catalog, binder, host, symbols);
    }

    /** @param joinOrders see {@link Optimizer#optimize} */
    Decision decide(
            Host host,
            Statistics statistics,
            Settings settings,
            List<MaterializedView> views,
            List<List<String>> joinOrders,
            Optimizer.Observer observer) {
        RewriteContext context = new RewriteContext(plan, symbols, host, statistics, settings.disabled())
                .withViews(views)
                .withCheckpoint(token::check);
        return new Optimizer(context, observer).optimize(settings.mode().ignoresCost(), joinOrders);
    }

    /** A server describes a query only with its parameters unset. */
    void requireMetadataWithoutValues() {
        if (binder.metadataMayFollowParameters()) {
            throw new UnsupportedQueryException(
                    "not supported by the engine: a parameter that may decide a remote result's metadata");
        }
    }

    /** The last guard against a misreading: H2 and the binder must have derived the same result. */
    void requireSameTypes(List<ResultColumn> expected) {
        List<Symbol> bound = plan.columns();
        if (bound.size() != expected.size()) {
            throw new UnsupportedQueryException("not supported by the engine: a select list that H2 reads differently");
        }
        for (int column = 0; column < bound.size(); column++) {
            if (!bound.get(column).type().declared().equals(expected.get(column).type())) {
                throw new UnsupportedQueryException(
                        "not supported by the engine: result column %d, which H2 types as %s rather than %s"
                                .formatted(
                                        column + 1,
                                        expected.get(column).type(),
                                        bound.get(column).type()));
            }
        }
    }
}
