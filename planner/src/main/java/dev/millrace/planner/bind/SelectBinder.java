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
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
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
        SelectList list = new SelectList(select, from.scope(), context.vocabulary());
        List<Item> orderItems =
                Lists.map(QueryBinder.orderBy(select), key -> list.orderItem(key.getExpression(), from.scope()));
        Grouping grouping = new Grouping(context, from.scope(), filtered(from));
        grouping.bindKeys(select, list);

        ScalarBinder binder = new ScalarBinder(context, from.scope(), grouping);
        Map<Object, Scalar> values = new HashMap<>();
        for (Item item : Lists.concat(list.items(), orderItems)) {
            values.computeIfAbsent(
                    item.spelling(), spelling -> grouping.keyFor(item).orElseGet(() -> item.bind(binder)));
        }
        ScalarBinder havingBinder = havingBinder(from.scope(), list, grouping);
        Scalar having = select.getHaving() == null ? Literal.TRUE : havingBinder.bindCondition(select.getHaving());

        PlanBuilder rows = grouping.finish(select.getGroupBy() != null || select.getHaving() != null);
        List<ApplyNode> havingSubqueries = havingBinder.takeSubqueries();
        List<ApplyNode> subqueries = binder.takeSubqueries();
        grouping.checkGrouped(Lists.append(values.values(), having), Lists.concat(havingSubqueries, subqueries));
        rows.addSubqueries(havingSubqueries);
        rows.filter(having);
        rows.addSubqueries(subqueries);

        List<Field> fields = new ArrayList<>();
        for (Item item : list.items()) {
            String label = list.label(item);
            fields.add(new Field(label, column(rows, requireNonNull(values.get(item.spelling())), label), true));
        }
        List<SortKey> order = new ArrayList<>();
        for (int index = 0; index < orderItems.size(); index++) {
            Scalar value = requireNonNull(values.get(orderItems.get(index).spelling()));
            if (!(value instanceof Literal)) {
                order.add(QueryBinder.sortKey(
                        column(rows, value, null), QueryBinder.orderBy(select).get(index)));
            }
        }
        List<Symbol> outputs = Lists.distinct(Lists.map(fields, Field::symbol));
        Plan plan = select.getDistinct() == null
                ? limit.applyTo(SortNode.of(rows.build(), Lists.concat(order, grouping.order())), order)
                : distinct(rows.build(), outputs, order, limit);
        return new BoundQuery(ProjectNode.selecting(plan, outputs), fields);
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

    /** In HAVING a name means a column if there is one, and otherwise a select alias. */
    private ScalarBinder havingBinder(Scope scope, SelectList list, Grouping grouping) {
        Map<String, Supplier<Scalar>> aliases = new HashMap<>();
        for (Item item : list.items()) {
            if (item.alias() != null) {
                aliases.putIfAbsent(item.alias(), () -> {
                    ScalarBinder binder = new ScalarBinder(context, scope, grouping);
                    Scalar value = item.bind(binder);
                    if (!binder.takeSubqueries().isEmpty()) {
                        throw refuse("the alias of a subquery in HAVING");
                    }
                    return value;
                });
            }
        }
        return new ScalarBinder(context, scope.withAliases(aliases), grouping);
    }

    private static Symbol column(PlanBuilder rows, Scalar value, @Nullable String label) {
        if (value instanceof BoundParameter) {
            throw refuse("a parameter as a result column, whose type H2 leaves open");
        }
        return rows.column(value, label == null ? "EXPR" : label);
    }

    private Plan distinct(Plan rows, List<Symbol> outputs, List<SortKey> order, RowLimit limit) {
        if (select.getDistinct().getOnSelectItems() != null) {
            throw refuse("DISTINCT ON");
        }
        outputs.forEach(symbol -> QueryUseOptimizerChecker.checkKey(symbol.type()));
        List<Symbol> keys = Lists.union(outputs, SortKey.symbols(order));
        if (keys.size() > outputs.size()
                && !outputs.stream().allMatch(symbol -> symbol.type().kind().equalMeansIdentical())) {
            throw refuse("DISTINCT with a sort key outside the select list");
        }
        Plan distinct = AggregateNode.distinct(rows, keys);
        LimitNode page = new LimitNode(distinct, limit.offset(), limit.count());
        if (order.isEmpty() && page.end() != LimitNode.ALL && isReadInRowKeyOrder(rows)) {
            // H2 stops at the last distinct row that it needs, and sorts only those.
            distinct = new LimitNode(distinct, 0, page.end());
        }
        return limit.applyTo(SortNode.of(distinct, Lists.concat(order, SortKey.ascending(outputs))), order);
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
