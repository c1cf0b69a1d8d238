package dev.millrace.driver.planning;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.catalog.H2Catalog;
import dev.millrace.planner.bind.Binder;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.catalog.QualifiedName;
import dev.millrace.planner.catalog.View;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.KeptResult;
import dev.millrace.planner.plan.MaterializedView;
import dev.millrace.planner.type.UnsupportedQueryException;
import dev.millrace.planner.view.ViewBinder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/**
 * The views of the setting {@code materialize}, as one query finds them.
 *
 * @param usable those that read only tables which the query reads too
 * @param problems one sentence for each name that cannot be used by any query
 */
record NamedViews(List<MaterializedView> usable, List<String> problems) {
    /** Each problem is logged once, and a flood of different ones not at all. */
    private static final int MAX_LOGGED = 1000;

    private static final Set<String> LOGGED = ConcurrentHashMap.newKeySet();

    /** @param query has bound the query, whose tables are those that the catalog has been asked for so far */
    static NamedViews bind(
            List<QualifiedName> names, H2Catalog catalog, Binder query, Host host, SymbolAllocator symbols) {
        Set<BaseTable> queryTables = Set.copyOf(catalog.tables().keySet());
        ViewBinder binder = new ViewBinder(catalog, host, symbols, catalog.settings());
        Set<View> seen = new HashSet<>();
        List<MaterializedView> usable = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (QualifiedName name : names) {
            try {
                View view = catalog.readableView(name)
                        .orElseThrow(() -> new UnsupportedQueryException("it is not a view that this user may read"));
                MaterializedView bound = binder.bind(view, query.cteOf(view));
                if (seen.add(view)
                        && queryTables.containsAll(
                                requireNonNull(bound.cte().kept()).tables())) {
                    usable.add(bound);
                }
            } catch (UnsupportedQueryException | H2FailureException e) {
                problems.add("The setting materialize ignores " + name + ": " + e.getMessage());
            }
        }
        problems.forEach(NamedViews::log);
        return new NamedViews(List.copyOf(usable), List.copyOf(problems));
    }

    /** Equal for two queries that can read the same results in the same places. */
    List<?> meaning() {
        return Lists.map(usable, view -> {
            KeptResult kept = requireNonNull(view.cte().kept());
            return List.of(kept.schema(), kept.name(), kept.key(), view.readAs().map(Cte::id));
        });
    }

    private static void log(String problem) {
        if (LOGGED.size() < MAX_LOGGED && LOGGED.add(problem)) {
            LoggerFactory.getLogger("dev.millrace").warn("{}", problem);
        }
    }
}
