package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.SortKey;
import java.util.List;
import java.util.Map;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.statement.select.Fetch;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.Top;

/** The OFFSET and the LIMIT, FETCH or TOP of a query, with parameters replaced by their values. */
record RowLimit(long offset, long count, boolean withTies) {
    static final RowLimit NONE = new RowLimit(0, LimitNode.ALL, false);

    static RowLimit of(Select select, BlockContext context) {
        long offset = 0;
        long count = LimitNode.ALL;
        boolean withTies = false;
        if (select instanceof PlainSelect plain && plain.getTop() != null) {
            Top top = plain.getTop();
            refusePercent(top.isPercentage());
            count = number(top.getExpression(), context);
            withTies = top.isWithTies();
        }
        if (select.getLimit() != null) {
            Limit limit = select.getLimit();
            count = number(limit.getRowCount(), context);
            offset = limit.getOffset() == null ? 0 : number(limit.getOffset(), context);
        }
        if (select.getOffset() != null) {
            offset = number(select.getOffset().getOffset(), context);
        }
        if (select.getFetch() != null) {
            Fetch fetch = select.getFetch();
            String options = String.join(" ", fetch.getFetchParameters());
            refusePercent(options.contains("PERCENT"));
            count = fetch.getExpression() == null ? 1 : number(fetch.getExpression(), context);
            withTies = options.contains("TIES");
        }
        return new RowLimit(offset, count, withTies);
    }

    /** H2 treats JDBC's maxRows as a smaller FETCH count. */
    RowLimit cappedAt(long maxRows) {
        return maxRows == 0 ? this : new RowLimit(offset, Math.min(count, maxRows), withTies);
    }

    boolean isNone() {
        return equals(NONE);
    }

    Plan applyTo(Plan sorted, List<SortKey> order) {
        if (withTies && order.isEmpty()) {
            throw refuse("WITH TIES under a constant order");
        }
        return isNone() ? sorted : new LimitNode(sorted, offset, count, withTies ? order : List.of(), false);
    }

    private static long number(Expression expression, BlockContext context) {
        Scalar bound = new ScalarBinder(context, new Scope(List.of(), Map.of(), null)).bind(expression);
        Scalar value = bound instanceof BoundParameter parameter ? parameter.bound() : bound;
        if (value instanceof Literal literal && literal.value() instanceof Long number && number >= 0) {
            return number;
        }
        throw refuse("a row limit that is not a whole number");
    }

    private static void refusePercent(boolean percent) {
        if (percent) {
            throw refuse("a row limit in PERCENT");
        }
    }
}
