package dev.millrace.driver.route;

import dev.millrace.driver.cache.PlannedQuery;
import dev.millrace.driver.cache.SampledStatistics;
import dev.millrace.driver.config.Settings;
import dev.millrace.driver.h2.H2Catalog;
import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.ResultColumn;
import dev.millrace.driver.h2.SchemaStamp;
import dev.millrace.driver.h2.StoredTable;
import dev.millrace.planner.bind.Binder;
import dev.millrace.planner.bind.QueryUseOptimizerChecker;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Optimizer;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.property.Latitude;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Takes one query from its text to a decision. Loading this class loads the parser and the optimizer. */
final class QueryPlanner {
    /** With assertions on, as in tests, each pass's result is verified. */
    static final Optimizer.Observer OBSERVER =
            QueryPlanner.class.desiredAssertionStatus() ? Optimizer.Observer.SANITY_CHECKS : Optimizer.Observer.NONE;

    private final H2Session session;
    private final Engine engine;

    /** A planned query, and the statistics that it was planned with. */
    record Result(PlannedQuery query, Statistics statistics, List<String> warnings) {}

    QueryPlanner(H2Session session, Engine engine) {
        this.session = session;
        this.engine = engine;
    }

    /**
     * @throws H2FailureException if H2 rejects the text
     * @throws UnsupportedQueryException if only H2 can run it
     */
    Result plan(String sql, List<Literal> parameters, long maxRows, Settings settings) {
        List<Token> tokens = Lexer.tokenize(sql);
        // H2 would report a second statement as a syntax error.
        QueryUseOptimizerChecker.checkSingleStatement(tokens);
        SchemaStamp stamp = session.stamp();
        H2Catalog catalog = session.newCatalog();
        H2Session.PreparedQuery prepared = session.prepare(sql);
        session.unsupportedSetting().ifPresent(setting -> {
            throw new UnsupportedQueryException("not supported by the engine: the setting " + setting);
        });
        SymbolAllocator symbols = new SymbolAllocator();
        Binder binder = new Binder(catalog, prepared.host(), symbols, parameters);
        QueryPlan bound = binder.bind(tokens, maxRows);
        if (session.stamp() != stamp) {
            // The catalog's facts may be newer than H2's check of the rights.
            prepared = session.prepare(sql);
        }
        requireSameTypes(bound.columns(), prepared.columns());
        boolean limited = Plans.contains(bound.root(), Plans::isLimit);
        // Views may bring more tables into the catalog, whose snapshots this query must not start.
        Map<BaseTable, StoredTable> tables = new LinkedHashMap<>(catalog.tables());
        NamedViews views = NamedViews.bind(settings.materialized(), catalog, binder, prepared.host(), symbols);
        List<PlannedQuery.TableState> sizes = Lists.map(tables.values(), PlannedQuery.TableState::of);
        Statistics statistics = new SampledStatistics(
                catalog.tables(), engine.samples(), engine.store(), prepared.host(), limited, engine.distortion());
        RewriteContext context = new RewriteContext(bound, symbols, prepared.host(), statistics, settings.disabled())
                .withViews(views.usable());
        Decision decision =
                new Optimizer(context, OBSERVER).optimize(settings.mode().ignoresCost(), prepared.joinOrders());
        return new Result(
                new PlannedQuery(
                        decision, prepared, tables, catalog.facts(), limited, sizes, Latitude.of(bound, tokens)),
                statistics,
                views.problems());
    }

    /** The last guard against a misreading: H2 and the binder must have derived the same result. */
    static void requireSameTypes(List<Symbol> bound, List<ResultColumn> expected) {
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
