package dev.millrace.planner.view;

import dev.millrace.planner.bind.Binder;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.catalog.Catalog;
import dev.millrace.planner.catalog.ForeignTable;
import dev.millrace.planner.catalog.Relation;
import dev.millrace.planner.catalog.View;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.KeptResult;
import dev.millrace.planner.plan.MaterializedView;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.plan.Refresh;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.rewrite.RemoveUnusedCTE;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
        if (tablesOf(query.root()).isEmpty()) {
            throw new UnsupportedQueryException("it reads no table");
        }
        Keeper keeper = new Keeper(view, List.of(settings, Lists.map(read.relations, ViewBinder::meaning)));
        Plan plan = RemoveUnusedCTE.simplify(query.root(), symbols);
        KeptResult kept;
        try {
            IncrementalView incremental = IncrementalView.of(plan, query.columns(), host, symbols);
            plan = incremental.definition();
            kept = keeper.describe(view.name(), plan, incremental.columns(), incremental.refresh());
        } catch (UnsupportedQueryException e) {
            plan = keeper.withKeptGroups(plan);
            String reason = keeper.groups.isEmpty() ? keeper.obstacle(e) : "it reads kept groups";
            kept = keeper.describe(view.name(), plan, query.columns(), new Refresh.Full(reason));
        }
        return new MaterializedView(
                new Cte(symbols.nextId(), kept), new QueryPlan(plan, kept.columns(), query.hints()), readAs);
    }

    private static List<BaseTable> tablesOf(Plan plan) {
        return Lists.distinct(Lists.map(Plans.find(plan, ScanNode.class), ScanNode::table));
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

    /** Describes the results that are kept for one view. */
    private final class Keeper {
        private final View view;
        private final List<?> meaning;
        private final Map<Cte, Plan> groups = new LinkedHashMap<>();
        private @Nullable UnsupportedQueryException firstRefusal;

        Keeper(View view, List<?> meaning) {
            this.view = view;
            this.meaning = meaning;
        }

        KeptResult describe(String name, Plan definition, List<Symbol> columns, Refresh refresh) {
            return new KeptResult(
                    KeptResult.Origin.VIEW,
                    view.schema(),
                    name,
                    meaning,
                    columns,
                    tablesOf(definition),
                    constants(definition),
                    refresh);
        }

        /**
         * A view with HAVING, a limit or a union cannot follow writes, but the aggregations in it may. Each of those is
         * kept beside the view, which is then computed from its groups.
         */
        Plan withKeptGroups(Plan plan) {
            Plan result =
                    Plans.transformUp(plan, node -> node instanceof AggregateNode aggregate ? kept(aggregate) : node);
            for (Map.Entry<Cte, Plan> kept : groups.entrySet()) {
                result = new WithNode(kept.getKey(), kept.getValue(), result);
            }
            return result;
        }

        /** What is wrong with an aggregation says more than what is wrong with the operators above it. */
        String obstacle(UnsupportedQueryException ofWholeView) {
            return (firstRefusal == null ? ofWholeView : firstRefusal).reason().text();
        }

        private Plan kept(AggregateNode aggregate) {
            Plans.Copy copy = Plans.copy(aggregate, symbols);
            List<Symbol> columns = copy.plan().outputs();
            IncrementalView incremental;
            try {
                incremental = IncrementalView.of(copy.plan(), columns, host, symbols);
            } catch (UnsupportedQueryException e) {
                firstRefusal = firstRefusal == null ? e : firstRefusal;
                return aggregate;
            }
            String name = "GROUPS_OF_" + view.name() + (groups.isEmpty() ? "" : "_" + (groups.size() + 1));
            Set<Symbol> keys = Set.copyOf(copy.renaming().symbols(aggregate.keys()));
            Cte cte = new Cte(
                    symbols.nextId(),
                    name,
                    Cte.Kind.KEPT,
                    describe(name, incremental.definition(), incremental.columns(), incremental.refresh()),
                    new Cte.Facts(Set.of(), keys, List.of(keys)));
            groups.put(cte, incremental.definition());
            return new CteScanNode(cte, aggregate.outputs(), columns);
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
            if (found.orElse(null) instanceof ForeignTable table) {
                throw new UnsupportedQueryException("nothing tells when " + table.name() + " changes");
            }
            found.ifPresent(relations::add);
            return found;
        }
    }
}
