package dev.millrace.planner.template;

import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.plan.HintScope;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.rewrite.RewriteContext;
import java.util.List;

/** A bound query as a structure, which it shares with the same query on other values, and those values. */
public final class ShapedQuery {
    private final RewriteContext context;
    private final Plan withSlots;
    private final List<Slot> slots;
    private final List<Constants.Form> forms;
    private final Page page;
    private final Structure structure;

    /** @param context has the query as it was bound */
    public ShapedQuery(RewriteContext context) {
        QueryPlan bound = context.query();
        Constants constants = new Constants(context);
        this.context = context;
        this.page = Page.of(bound.root());
        this.withSlots = page.any().replaceIn(Plans.transformUp(bound.root(), constants::extract));
        this.slots = constants.slots();
        this.forms = constants.forms();
        this.structure = structureOf(withSlots);
    }

    public Structure structure() {
        return structure;
    }

    /** What the pages of one query have in common, however each spells its row limit. */
    public Structure structureOfAllPages() {
        return structureOf(
                Plans.transformUp(withSlots, node -> node instanceof LimitNode limit ? limit.input() : node));
    }

    /** Those of its context. */
    public Statistics statistics() {
        return context.statistics();
    }

    RewriteContext context() {
        return context;
    }

    /** One for each constant, with this query's value as its example. */
    List<Slot> slots() {
        return slots;
    }

    Page page() {
        return page;
    }

    /** This query's value for a slot of any template of its structure. */
    List<Scalar> valueOf(Slot slot) {
        return slots.get(slot.index()).example();
    }

    /** The query as the optimizer is to see it. */
    QueryPlan laidOut(SlotLayout layout, Page planned) {
        Plan plan = Plans.transformUp(
                withSlots, node -> Constants.mapScalars(node, scalar -> Slot.fill(scalar, layout::occupant)));
        return context.query().withRoot(planned.replaceIn(plan));
    }

    private Structure structureOf(Plan plan) {
        QueryPlan bound = context.query();
        return new Structure(plan, bound.columns(), Lists.map(bound.hints(), ShapedQuery::meaning), forms);
    }

    private static List<?> meaning(HintScope scope) {
        return List.of(
                scope.text(),
                Lists.map(
                        scope.tables().entrySet(),
                        table -> List.of(table.getKey(), Plans.find(table.getValue(), ScanNode.class))));
    }
}
