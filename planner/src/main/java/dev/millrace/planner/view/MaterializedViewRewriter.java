package dev.millrace.planner.view;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.MaterializedView;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.property.Keys;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rewriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Reads the kept result of a view in the place of its tables. Given a view of {@code a, b, COUNT(*) WHERE b > 10 GROUP
 * BY a, b}, the query {@code COUNT(*) WHERE b > 20 GROUP BY a} adds up the counts of the view's rows with b over 20.
 * Wrong for {@code b > 5}, whose rows the view lacks.
 *
 * <p>The view's definition stays in the plan, and runs whenever no kept result matches the reader's snapshot.
 */
public final class MaterializedViewRewriter implements Rewriter {
    private final Stage stage;
    private final List<Rewriter> preparation;

    /** The rewriter runs twice. */
    public enum Stage {
        /** Before views are inlined: a query that names a view reads its result, whatever its definition is like. */
        BY_NAME,
        /** Once predicates are pushed down: joins and aggregations are matched with the definitions. */
        BY_DEFINITION
    }

    /** @param preparation the passes that a query has been through at the second stage, which make a view comparable */
    public MaterializedViewRewriter(Stage stage, List<Rewriter> preparation) {
        this.stage = stage;
        this.preparation = preparation;
    }

    @Override
    public String description() {
        return "Answers joins and aggregations from the kept results of the views that the setting materialize names.";
    }

    @Override
    public Plan rewrite(Plan root, RewriteContext context) {
        Map<MaterializedView, Plan> definitions = new LinkedHashMap<>();
        for (MaterializedView view : context.views()) {
            if (stage == Stage.BY_DEFINITION || view.readAs().isPresent()) {
                Plan definition = prepared(view, context);
                // A result may be computed again between two pages of a query, and by another plan.
                if (hasFixedOrder(definition) || !Plans.contains(context.query().root(), Plans::isLimit)) {
                    definitions.put(view, definition);
                }
            }
        }
        if (definitions.isEmpty()) {
            return root;
        }
        Plan rewritten = stage == Stage.BY_NAME
                ? Plans.transformUp(root, node -> redirected(node, definitions.keySet()))
                : new Matcher(definitions, context).rewrite(root, context.resultColumns());
        for (Map.Entry<MaterializedView, Plan> view : definitions.entrySet()) {
            rewritten = defined(view.getKey().cte(), view.getValue(), rewritten);
        }
        return rewritten;
    }

    private Plan prepared(MaterializedView view, RewriteContext context) {
        RewriteContext own = new RewriteContext(
                view.query(), context.symbols(), context.host(), context.statistics(), context.disabled());
        Plan plan = view.query().root();
        for (Rewriter pass : preparation) {
            plan = context.isEnabled(pass.name()) ? pass.rewrite(plan, own) : plan;
        }
        return plan;
    }

    private static boolean hasFixedOrder(Plan plan) {
        if (plan instanceof SortNode sort) {
            return Keys.isDistinctOn(sort.input(), Lists.map(sort.keys(), SortKey::symbol))
                    && !Plans.contains(sort, Plans::isLimit);
        }
        if (plan instanceof FilterNode || plan instanceof ProjectNode || plan instanceof LimitNode) {
            return hasFixedOrder(plan.inputs().get(0));
        }
        return plan instanceof WithNode with ? hasFixedOrder(with.body()) : Keys.isDistinctOn(plan, List.of());
    }

    private static Plan redirected(Plan node, Set<MaterializedView> views) {
        for (MaterializedView view : views) {
            if (node instanceof CteScanNode scan && view.readAs().equals(Optional.of(scan.cte()))) {
                return view.reader(scan.outputs());
            }
        }
        return node;
    }

    /** The plan with a view's definition above it, if it reads the view and does not have that yet. */
    private static Plan defined(Cte cte, Plan definition, Plan plan) {
        if (!Plans.contains(
                        plan,
                        node -> node instanceof CteScanNode scan && scan.cte().equals(cte))
                || Plans.contains(
                        plan,
                        node -> node instanceof WithNode with && with.cte().equals(cte))) {
            return plan;
        }
        return definition instanceof WithNode inner
                ? new WithNode(inner.cte(), inner.definition(), defined(cte, inner.body(), plan))
                : new WithNode(cte, definition, plan);
    }

    /** Tries the views that cover the most tables first, and among those the smallest. */
    private static final class Matcher extends BlockRewriter {
        private final List<ViewShape> shapes = new ArrayList<>();
        private final SymbolAllocator symbols;

        Matcher(Map<MaterializedView, Plan> definitions, RewriteContext context) {
            symbols = context.symbols();
            definitions.forEach(
                    (view, definition) -> ViewShape.of(view, definition).ifPresent(shapes::add));
            Estimator estimator = new Estimator(context.statistics());
            shapes.sort(Comparator.<ViewShape>comparingInt(
                            shape -> -shape.block().inputs().size())
                    .thenComparingDouble(shape -> estimator.rows(requireNonNull(definitions.get(shape.view())))));
        }

        @Override
        Optional<Plan> replaceAggregation(AggregateNode aggregate) {
            JoinBlock input = JoinBlock.of(aggregate.input());
            return first(input, true, match -> new RollUp(aggregate, input, match, symbols).plan());
        }

        @Override
        Optional<Plan> replaceBlock(JoinBlock block, List<Symbol> wanted) {
            return first(
                    block,
                    false,
                    match -> RollUp.forAll(wanted, output -> match.exactValue(block.valueOf(output)))
                            .map(values -> ProjectNode.of(match.rows(), values)));
        }

        private Optional<Plan> first(JoinBlock block, boolean grouped, Function<ViewMatch, Optional<Plan>> rewrite) {
            return shapes.stream()
                    .filter(shape -> shape.keys().isPresent() == grouped)
                    .flatMap(shape -> ViewMatch.all(shape, block, symbols))
                    .flatMap(match -> rewrite.apply(match).stream())
                    .findFirst();
        }
    }
}
