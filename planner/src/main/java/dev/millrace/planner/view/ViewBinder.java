package dev.millrace.planner.view;

import dev.millrace.planner.bind.Binder;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.catalog.Catalog;
import dev.millrace.planner.catalog.Relation;
import dev.millrace.planner.catalog.View;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.KeptResult;
import dev.millrace.planner.plan.MaterializedView;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the views that the setting {@code materialize} names, beside one query. */
public final class ViewBinder {

    private final Catalog catalog;
    private final Host host;
    private final SymbolAllocator symbols;
    private final List<?> settings;

    /** @param settings the session's time zone, and whatever else the values of expressions can depend on */
    public ViewBinder(Catalog catalog, Host host, SymbolAllocator symbols, List<?> settings) {
        this.catalog = catalog;
        this.host = host;
        this.symbols = symbols;
        this.settings = settings;
    }

    /**
     * Binds one view.
     *
     * @param readAs what the query calls the view, if it names it
     * @throws UnsupportedQueryException if the engine cannot compute the view
     */
    public MaterializedView bind(View view, Optional<Cte> readAs) {
        RecordingCatalog read = new RecordingCatalog();
        String sql = "SELECT * FROM " + SqlText.quoteName(view.schema()) + "." + SqlText.quoteName(view.name());
        QueryPlan query = new Binder(read, host, symbols).bind(sql, 0);
        List<BaseTable> tables = Lists.distinct(Lists.map(Plans.find(query.root(), ScanNode.class), ScanNode::table));
        if (tables.isEmpty()) {
            throw new UnsupportedQueryException("it reads no table");
        }
        KeptResult kept = new KeptResult(
                KeptResult.Origin.VIEW,
                view.schema(),
                view.name(),
                List.of(settings, Lists.map(read.relations, ViewBinder::meaning)),
                query.columns(),
                tables,
                constants(query.root()));
        return new MaterializedView(new Cte(symbols.nextId(), kept), query, readAs);
    }

    /** All about a table or view that decides what a query over it gives, apart from the rows. */
    private static List<?> meaning(Relation relation) {
        return List.of(
                relation.schema(),
                relation.name(),
                relation instanceof View view ? view.sql() : "",
                Lists.map(relation.columns(), column -> List.of(column.name(), column.type())));
    }

    private static List<Scalar> constants(Plan plan) {
        Set<Scalar> constants = new LinkedHashSet<>();
        Plans.forEach(plan, node -> node.expressions().forEach(scalar -> addConstants(scalar, constants)));
        return List.copyOf(constants);
    }

    private static void addConstants(Scalar scalar, Set<Scalar> constants) {
        boolean nested =
                scalar instanceof Call call && call.arguments().stream().anyMatch(Call.class::isInstance);
        if (Scalars.isConstant(scalar) && !nested) {
            constants.add(scalar);
        } else if (scalar instanceof Call call) {
            call.arguments().forEach(argument -> addConstants(argument, constants));
        }
    }

    /** Notes the tables and views, nested ones included, that binding asks for. */
    private final class RecordingCatalog implements Catalog {
        final Set<Relation> relations = new LinkedHashSet<>();

        @Override
        public Optional<Relation> find(@Nullable String schema, String name) {
            return recorded(catalog.find(schema, name));
        }

        @Override
        public Optional<Relation> findOnSearchPath(String name) {
            return recorded(catalog.findOnSearchPath(name));
        }

        @Override
        public boolean readsAlike(String written, String printed, Runnable checkpoint) {
            return catalog.readsAlike(written, printed, checkpoint);
        }

        private Optional<Relation> recorded(Optional<Relation> found) {
            found.ifPresent(relations::add);
            return found;
        }
    }
}
