package dev.millrace.driver.h2;

import java.util.List;
import org.h2.command.CommandContainer;
import org.h2.command.CommandInterface;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.command.query.SelectUnion;
import org.h2.command.query.TableValueConstructor;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.expression.Subquery;
import org.h2.expression.condition.Comparison;
import org.h2.index.Index;
import org.h2.index.IndexCondition;
import org.h2.index.RegularQueryExpressionIndex;
import org.h2.mvstore.db.MVTable;
import org.h2.table.Column;
import org.h2.table.QueryExpressionTable;
import org.h2.table.RangeTable;
import org.h2.table.Table;
import org.h2.table.TableFilter;
import org.h2.table.TableView;
import org.jspecify.annotations.Nullable;

/**
 * Reads the plan that H2 has made anyway, to recognise without parsing the queries that it answers quickly. H2's own
 * cost will not do: it leaves out subqueries, and multiplies by some 30 for each table that is read by key.
 */
final class PlanOutlook {
    /** H2 reads so many rows in about the time that planning takes. */
    private static final double SMALL_ROWS = 2000;

    /** The same for a connection's only query, which also pays for starting and stopping all that the engine needs. */
    private static final double SMALL_ROWS_ONCE = 30_000;

    /** With no more work for each row of its first table, a query is at worst a few scans' worth. */
    private static final double STREAMING_FAN_OUT = 50;

    /** Stands for the length of an array parameter, and for the least that a common value matches. */
    private static final double MANY = 100;

    private static final double UNKNOWN = Double.POSITIVE_INFINITY;

    private final SessionLocal session;
    private final double smallRows;
    private int unseenSelects;
    private int viewDepth;

    /** Whether any count of rows so far could be exceeded. */
    private boolean guessed;

    private PlanOutlook(SessionLocal session, int selects, double smallRows) {
        this.session = session;
        this.smallRows = smallRows;
        this.unseenSelects = selects;
    }

    /** @param selects how many the text has; H2's expressions do not all show their operands, so one may be missed */
    static Outlook of(
            @Nullable CommandInterface command, int selects, boolean mayStop, boolean once, SessionLocal session) {
        if (!(command instanceof CommandContainer single && H2Internals.prepared(single) instanceof Query query)) {
            return Outlook.UNKNOWN;
        }
        double smallRows = once ? SMALL_ROWS_ONCE : SMALL_ROWS;
        PlanOutlook whole = new PlanOutlook(session, selects, smallRows);
        if (whole.rowsRead(query) <= smallRows && whole.unseenSelects <= 0) {
            return whole.guessed ? Outlook.SMALL : Outlook.BOUNDED;
        }
        if (mayStop && query instanceof Select select && streams(select)) {
            PlanOutlook perRow = new PlanOutlook(session, selects, smallRows);
            if (perRow.rowsRead(select, true) <= STREAMING_FAN_OUT && perRow.unseenSelects <= 0) {
                return Outlook.STREAMS;
            }
        }
        return Outlook.UNKNOWN;
    }

    private static boolean streams(Select select) {
        return !select.isGroupQuery()
                && !select.isWindowQuery()
                && !select.isAnyDistinct()
                && !select.isFetchPercent()
                && select.getTopTableFilter().getTable() instanceof MVTable
                && (select.getSortOrder() == null || H2Internals.isSortedByIndex(select));
    }

    private double rowsRead(@Nullable Query query) {
        if (query instanceof SelectUnion union) {
            double left = rowsRead(union.getLeft());
            return left > smallRows ? left : left + rowsRead(union.getRight());
        }
        if (query instanceof TableValueConstructor values) {
            return values.getCost();
        }
        return query instanceof Select select ? rowsRead(select, false) : UNKNOWN;
    }

    private double rowsRead(Select select, boolean forOneFirstRow) {
        unseenSelects -= viewDepth == 0 ? 1 : 0;
        if (select.isQuickAggregateQuery()) {
            return 1;
        }
        TableFilter first = select.getTopTableFilter();
        double rows = forOneFirstRow ? joined(first.getJoin()) : joined(first);
        if (rows > smallRows || (unseenSelects <= 0 && viewDepth == 0)) {
            return rows;
        }
        double perRow = 1 + inSubqueries(select.getCondition()) + inJoinConditions(first);
        for (Expression expression : select.getExpressions()) {
            perRow += inSubqueries(expression);
        }
        return rows * perRow;
    }

    private double joined(@Nullable TableFilter first) {
        double rows = 1;
        for (TableFilter filter = first; filter != null && rows <= smallRows; filter = filter.getJoin()) {
            rows *= Math.max(1, rowsPerSearch(filter)) * joined(filter.getNestedJoin());
        }
        return rows;
    }

    private double inJoinConditions(@Nullable TableFilter first) {
        double rows = 0;
        for (TableFilter filter = first; filter != null; filter = filter.getJoin()) {
            rows += inSubqueries(filter.getJoinCondition()) + inJoinConditions(filter.getNestedJoin());
        }
        return rows;
    }

    private double inSubqueries(@Nullable Expression aliased) {
        if (aliased == null) {
            return 0;
        }
        Expression expression = aliased.getNonAliasExpression();
        Query query = expression instanceof Subquery scalar ? scalar.getQuery() : H2Internals.subqueryOf(expression);
        double rows = query == null ? 0 : rowsRead(query);
        for (int operand = 0; operand < expression.getSubexpressionCount(); operand++) {
            rows += inSubqueries(expression.getSubexpression(operand));
        }
        return rows;
    }

    private double rowsPerSearch(TableFilter filter) {
        Table table = filter.getTable();
        Index index = filter.getIndex();
        if (table instanceof MVTable) {
            double rows = (double) table.getRowCountApproximation(session);
            return index.getIndexType().isScan() ? rows : Math.min(rows, matches(filter, index, rows));
        }
        guessed = true;
        if (index instanceof RegularQueryExpressionIndex derived) {
            int inView = table instanceof TableView ? 1 : 0;
            viewDepth += inView;
            double rows = rowsRead(derived.getQuery());
            viewDepth -= inView;
            return rows;
        }
        // The bounds of a range are values, and a recursion may be of any depth. Other tables only H2 can read.
        return table instanceof RangeTable || table instanceof QueryExpressionTable ? UNKNOWN : 1;
    }

    /** The rows that one search of an index finds, by the equalities on its leading columns. */
    private double matches(TableFilter filter, Index index, double rows) {
        List<?> conditions = H2Internals.indexConditions(filter);
        Column[] columns = index.getColumns();
        double keys = 1;
        double perKey = rows;
        for (int position = 0; position < columns.length; position++) {
            double values = valuesSought(conditions, columns[position]);
            if (values == UNKNOWN) {
                break;
            }
            keys *= values;
            if (position + 1 == index.getUniqueColumnCount()) {
                return keys;
            }
            // H2 records the distinct values as a percentage of the rows, so below 2 it says little.
            int selectivity = columns[position].getSelectivity();
            double recorded = selectivity > 1 ? 100.0 / selectivity : Math.max(MANY, perKey / 10);
            perKey = Math.min(perKey, Math.max(recorded, rows / parentRows(conditions, columns[position])));
        }
        guessed = true;
        return keys * perKey;
    }

    /**
     * The rows of the table that the column is joined to, among which its own rows are shared out. H2 takes selectivity
     * from 1,000 rows, and so records two rows per key for 500 keys, however large the table.
     */
    private double parentRows(List<?> conditions, Column column) {
        for (int index = 0; index < conditions.size(); index++) {
            IndexCondition condition = (IndexCondition) conditions.get(index);
            if (!condition.isCompoundColumns()
                    && column.equals(condition.getColumn())
                    && condition.getCompareType() == Comparison.EQUAL
                    && condition.getExpression() instanceof ExpressionColumn key
                    && key.getColumn().getTable() instanceof MVTable parent) {
                return (double) Math.max(1, parent.getRowCountApproximation(session));
            }
        }
        return UNKNOWN;
    }

    private double valuesSought(List<?> conditions, Column column) {
        double values = UNKNOWN;
        for (int index = 0; index < conditions.size(); index++) {
            IndexCondition condition = (IndexCondition) conditions.get(index);
            if (!condition.isCompoundColumns() && column.equals(condition.getColumn())) {
                values = Math.min(values, valuesSought(condition));
            }
        }
        return values;
    }

    private double valuesSought(IndexCondition condition) {
        guessed |= condition.getCompareType() != Comparison.EQUAL && condition.getCompareType() != Comparison.IN_LIST;
        return switch (condition.getCompareType()) {
            case Comparison.EQUAL -> 1;
            case Comparison.IN_LIST -> condition.getExpressionList().size();
            case Comparison.IN_ARRAY -> MANY;
            case Comparison.IN_QUERY -> new PlanOutlook(session, 0, smallRows).rowsRead(condition.getExpressionQuery());
            // A view gets its reader's equalities in this form. So does IS NULL, and NULL is often the commonest value.
            case Comparison.EQUAL_NULL_SAFE -> condition.getExpression().isNullConstant() ? UNKNOWN : 1;
            default -> UNKNOWN;
        };
    }
}
