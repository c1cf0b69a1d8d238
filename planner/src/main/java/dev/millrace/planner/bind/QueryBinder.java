package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import java.util.ArrayList;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;

/** Binds a query expression: parentheses and set operations. */
final class QueryBinder {
    private final BlockContext context;

    QueryBinder(BlockContext context) {
        this.context = context;
    }

    BoundQuery bind(Select select) {
        return bind(select, 0);
    }

    /** Binds the outermost query, all of whose columns are read. */
    BoundQuery bindRoot(Select select, long maxRows) {
        BoundQuery query = bind(select, maxRows);
        query.symbols().forEach(QueryUseOptimizerChecker::readable);
        return query;
    }

    private BoundQuery bind(Select select, long maxRows) {
        BlockContext inner = CteBinder.withCtes(select, context);
        if (select instanceof PlainSelect plain) {
            return new SelectBinder(inner, plain).bind(RowLimit.of(plain, inner).cappedAt(maxRows));
        }
        if (select instanceof ParenthesedSelect parenthesed) {
            moveClauses(parenthesed, parenthesed.getSelect());
            return new QueryBinder(inner).bind(parenthesed.getSelect(), maxRows);
        }
        if (select instanceof SetOperationList list) {
            // JSqlParser gives a trailing LIMIT to the last SELECT; in H2 it ends the whole query.
            if (list.getSelects().get(list.getSelects().size() - 1) instanceof PlainSelect last) {
                moveClauses(last, list);
            }
            BoundQuery combined = new SetOperationBinder(inner).bind(list);
            context.binder().defects().noteSetOperation(RowLimit.of(list, inner), inner);
            List<SortKey> order = resultOrder(list, combined);
            Plan sorted = SortNode.of(combined.plan(), order);
            return combined.withPlan(
                    RowLimit.of(list, inner).cappedAt(maxRows).applyTo(sorted, order, context.symbols()));
        }
        throw refuse("this kind of query");
    }

    static List<OrderByElement> orderBy(Select select) {
        return select.getOrderByElements() == null ? List.of() : select.getOrderByElements();
    }

    /** Moves ORDER BY and the row limit to the query that they belong to in H2. */
    private static void moveClauses(Select from, Select to) {
        if (!hasClauses(from)) {
            return;
        }
        if (from instanceof ParenthesedSelect && (hasClauses(to) || endsInLimit(to))) {
            throw refuse("ORDER BY or a row limit both inside and outside parentheses, where H2 keeps only one");
        }
        if (!orderBy(from).isEmpty()) {
            to.setOrderByElements(from.getOrderByElements());
        }
        to.setLimit(from.getLimit() != null ? from.getLimit() : to.getLimit());
        to.setOffset(from.getOffset() != null ? from.getOffset() : to.getOffset());
        to.setFetch(from.getFetch() != null ? from.getFetch() : to.getFetch());
        from.setOrderByElements(null);
        from.setLimit(null);
        from.setOffset(null);
        from.setFetch(null);
    }

    static boolean hasClauses(Select select) {
        return !orderBy(select).isEmpty()
                || select.getLimit() != null
                || select.getOffset() != null
                || select.getFetch() != null;
    }

    private static boolean endsInLimit(Select select) {
        if (select instanceof SetOperationList list) {
            return list.getSelects().get(list.getSelects().size() - 1) instanceof PlainSelect last && hasClauses(last);
        }
        return select instanceof PlainSelect plain && plain.getTop() != null;
    }

    private List<SortKey> resultOrder(Select select, BoundQuery result) {
        List<SortKey> keys = new ArrayList<>();
        for (OrderByElement element : orderBy(select)) {
            keys.add(context.sortKey(
                    resultColumn(element.getExpression(), result.fields()).symbol(), element));
        }
        return keys;
    }

    private Field resultColumn(Expression expression, List<Field> fields) {
        if (expression instanceof LongValue position) {
            return fields.get((int) position.getValue() - 1);
        }
        if (expression instanceof Column column && column.getTable() == null) {
            String name = context.name(column.getColumnName());
            for (Field field : fields) {
                if (name.equals(field.name())) {
                    return field;
                }
            }
        }
        throw refuse("this ORDER BY on a set operation");
    }
}
