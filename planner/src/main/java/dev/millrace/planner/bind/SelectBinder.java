package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;
import static java.util.Objects.requireNonNull;

import dev.millrace.planner.bind.SelectList.Item;
import dev.millrace.planner.catalog.TableIndex;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.WindowNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/**
 * Binds one SELECT block. Where H2 sorts as a side effect of GROUP BY or DISTINCT, the plan gets an explicit sort;
 * RemoveRedundantSort drops those that nobody can observe.
 */
final class SelectBinder {
    private final BlockContext context;
    private final PlainSelect select;

    SelectBinder(BlockContext context, PlainSelect select) {
        this.context = context;
        this.select = select;
    }

    BoundQuery bind(RowLimit limit) {
        FromBinder.Result from = new FromBinder(context).bind(select);
        context.binder().defects().checkConditions(select, from.plan());
        Scope scope = from.scope();
        SelectList list = new SelectList(select, scope, context.vocabulary());
        List<Item> orderItems =
                Lists.map(QueryBinder.orderBy(select), key -> list.orderItem(key.getExpression(), scope));
        List<Item> distinctItems = distinctOn(list, scope);
        Grouping grouping = new Grouping(context, scope, filtered(from));
        Map<Object, Scalar> values = new HashMap<>();
        PlanBuilder rows = context.binder().openTypes().inSelectList(() -> {
            grouping.bindKeys(select, list);
            return bindItems(
                    Lists.concat(Lists.concat(list.items(), orderItems), distinctItems), list, scope, grouping, values);
        });
        Function<Item, Scalar> valueOf = item -> requireNonNull(values.get(item.spelling()));

        List<Field> fields = Lists.map(list.items(), item -> field(item, list.label(item), valueOf.apply(item), rows));
        List<SortKey> order = new ArrayList<>();
        for (int index = 0; index < orderItems.size(); index++) {
            Scalar value = valueOf.apply(orderItems.get(index));
            QueryUseOptimizerChecker.checkType(value.type(), "a sort key");
            if (!(value instanceof Literal || value instanceof BoundParameter)) {
                order.add(context.sortKey(
                        column(rows, value, null), QueryBinder.orderBy(select).get(index)));
            }
        }
        if (!orderItems.isEmpty() && order.isEmpty()) {
            H2Defects.checkConstantOrder(from.plan());
        }
        List<Symbol> outputs = Lists.distinct(Lists.map(fields, Field::symbol));
        List<Symbol> distinctKeys = Lists.map(
                distinctItems, item -> QueryUseOptimizerChecker.readable(column(rows, valueOf.apply(item), null)));
        Plan plan;
        if (!distinctKeys.isEmpty()) {
            Plan first = WindowNode.slice(
                    rows.build(), distinctKeys, Lists.concat(order, grouping.order()), 0, 1, context.symbols());
            List<Symbol> inListOrder = Lists.union(Lists.filter(outputs, distinctKeys::contains), distinctKeys);
            plan = limit.applyTo(
                    SortNode.of(first, Lists.concat(order, SortKey.ascending(inListOrder))), order, context.symbols());
        } else if (select.getDistinct() != null) {
            plan = distinct(rows.build(), outputs, order, limit);
        } else {
            plan = limit.applyTo(
                    SortNode.of(rows.build(), Lists.concat(order, grouping.order())), order, context.symbols());
        }
        return new BoundQuery(ProjectNode.selecting(plan, outputs), fields);
    }

    /**
     * Binds the items, HAVING and QUALIFY, and returns the rows that pass those.
     *
     * @param values receives each item's value, by its spelling
     */
    private PlanBuilder bindItems(
            List<Item> items, SelectList list, Scope scope, Grouping grouping, Map<Object, Scalar> values) {
        Windowing windows = new Windowing(context, select);
        ScalarBinder binder = new ScalarBinder(context, scope, grouping, windows);
        for (Item item : items) {
            values.computeIfAbsent(
                    item.spelling(), spelling -> grouping.keyFor(item).orElseGet(() -> item.bindAsResult(binder)));
        }
        if (select.getQualify() != null && context.reparsedByH2()) {
            throw refuse("QUALIFY in a derived table or view, into which H2 pushes outer conditions too early");
        }
        ScalarBinder havingBinder = withAliases(scope, list, grouping, null);
        ScalarBinder qualifyBinder = withAliases(scope, list, grouping, windows);
        Scalar having = select.getHaving() == null ? Literal.TRUE : havingBinder.bindCondition(select.getHaving());
        Scalar qualify = select.getQualify() == null ? Literal.TRUE : qualifyBinder.bindCondition(select.getQualify());

        List<ApplyNode> early = havingBinder.takeSubqueries();
        List<ApplyNode> late = Lists.concat(binder.takeSubqueries(), qualifyBinder.takeSubqueries());
        List<Scalar> computed = Lists.concat(Lists.concat(values.values(), windows.inputs()), List.of(having, qualify));
        PlanBuilder rows = grouping.finish(
                select.getGroupBy() != null || select.getHaving() != null,
                H2Defects.read(computed, Lists.concat(early, late)));
        grouping.checkGrouped(computed, Lists.concat(early, late));
        if (grouping.isGrouped() || !windows.results().isEmpty() || select.getQualify() != null) {
            context.binder().defects().checkGroupedBlock(computed, Lists.concat(early, late), scope);
        }
        if (late.stream().anyMatch(apply -> !Collections.disjoint(Plans.freeSymbols(apply), windows.results()))) {
            throw refuse("a window function compared with a subquery");
        }
        rows.addSubqueries(early);
        rows.filter(having);
        rows.addSubqueries(late);
        windows.addTo(rows, grouping.order());
        rows.filter(qualify);
        return rows;
    }

    private List<Item> distinctOn(SelectList list, Scope scope) {
        if (select.getDistinct() == null || select.getDistinct().getOnSelectItems() == null) {
            return List.of();
        }
        // In parentheses a number is a constant, as it is here, and not a position.
        return Lists.map(
                select.getDistinct().getOnSelectItems(),
                item -> list.orderItem(new ParenthesedExpressionList<>(item.getExpression()), scope));
    }

    private PlanBuilder filtered(FromBinder.Result from) {
        ScalarBinder binder = new ScalarBinder(context, from.scope());
        List<Scalar> conditions = new ArrayList<>(Lists.map(from.lateConditions(), binder::bindCondition));
        if (select.getWhere() != null) {
            conditions.add(binder.bindCondition(select.getWhere()));
        }
        PlanBuilder rows = new PlanBuilder(from.plan(), context.symbols());
        rows.addSubqueries(binder.takeSubqueries());
        rows.filter(Predicates.and(conditions));
        return rows;
    }

    /** In HAVING and QUALIFY a name means a column if there is one, and otherwise a select alias. */
    private ScalarBinder withAliases(Scope scope, SelectList list, Grouping grouping, @Nullable Windowing windows) {
        Map<String, Supplier<Scalar>> aliases = new HashMap<>();
        for (Item item : list.items()) {
            if (item.alias() != null) {
                aliases.putIfAbsent(item.alias(), () -> {
                    ScalarBinder binder = new ScalarBinder(context, scope, grouping, windows);
                    Scalar value = item.bind(binder);
                    if (!binder.takeSubqueries().isEmpty()) {
                        throw refuse("the alias of a subquery in HAVING or QUALIFY");
                    }
                    return value;
                });
            }
        }
        return new ScalarBinder(context, scope.withAliases(aliases), grouping, windows);
    }

    /** A bare parameter has the type of its value in the final result, and none for a query that reads it. */
    private Field field(Item item, @Nullable String label, Scalar value, PlanBuilder rows) {
        if (label == null && item.expression() != null && context.outer() == null && !context.reparsedByH2()) {
            H2Defects.checkLabel(item.expression());
        }
        Symbol column = column(rows, value, label);
        if (item.expression() instanceof JdbcParameter) {
            OpenTypes openTypes = context.binder().openTypes();
            openTypes.addUntyped(column);
            return new Field(label, context.reparsedByH2() ? openTypes.typed(column) : column, true);
        }
        return new Field(label, column, true);
    }

    private static Symbol column(PlanBuilder rows, Scalar value, @Nullable String label) {
        Symbol column = rows.column(
                value instanceof BoundParameter parameter ? parameter.bound() : value, label == null ? "EXPR" : label);
        if (label != null) {
            column.offerAlias(label);
        }
        return column;
    }

    private Plan distinct(Plan rows, List<Symbol> outputs, List<SortKey> order, RowLimit limit) {

        outputs.forEach(QueryUseOptimizerChecker::readable);
        List<Symbol> keys = Lists.union(outputs, SortKey.symbols(order));
        boolean outputsDecideKeys = !context.dialect().ordersDistinctByAnything()
                && outputs.stream().allMatch(symbol -> symbol.type().kind().equalMeansIdentical());
        if (keys.size() > outputs.size() && !outputsDecideKeys) {
            throw refuse("DISTINCT with a sort key outside the select list");
        }
        Plan distinct = AggregateNode.distinct(rows, keys);
        LimitNode page = new LimitNode(distinct, limit.offset(), limit.count());
        if (order.isEmpty() && !limit.percent() && page.end() != LimitNode.ALL && isReadInRowKeyOrder(rows)) {
            // H2 stops at the last distinct row that it needs, and sorts only those.
            distinct = new LimitNode(distinct, 0, page.end());
        }
        return limit.applyTo(
                SortNode.of(distinct, Lists.concat(order, SortKey.ascending(outputs))), order, context.symbols());
    }

    /**
     * Whether H2 has no choice but to meet the rows in the engine's order. With an index or a join it may meet them
     * sorted, and then pages through them correctly, as only a complete sort would for us.
     */
    private static boolean isReadInRowKeyOrder(Plan rows) {
        if (rows instanceof ScanNode scan) {
            return scan.table().indexes().stream().allMatch(TableIndex::rowKey);
        }
        return (rows instanceof FilterNode || rows instanceof ProjectNode)
                && isReadInRowKeyOrder(rows.inputs().get(0));
    }
}
