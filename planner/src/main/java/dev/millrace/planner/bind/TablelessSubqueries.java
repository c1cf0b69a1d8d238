package dev.millrace.planner.bind;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.plan.LeafPlan;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.ValuesNode;
import java.util.List;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableFunction;

/**
 * Binds scalar subqueries without a FROM clause. H2 puts the expression of such a one in its place, so that the calls around
 * it may see a constant, with the type of its value.
 */
final class TablelessSubqueries {
    private static final SqlTemplate SUBQUERY = SqlTemplate.of("(SELECT ", ")");

    private TablelessSubqueries() {}

    static boolean isTableless(Select select, BoundQuery query, BlockContext context) {
        return lacksFrom(select, context)
                && !Plans.contains(query.plan(), node -> node instanceof LeafPlan && !(node instanceof ValuesNode));
    }

    static Scalar value(Select select, BoundQuery query, CallFactory calls) {
        Scalar value = query.symbols().get(0);
        Plan plan = query.plan();
        while (plan instanceof ProjectNode
                || (plan instanceof UnionNode && plan.inputs().size() == 1)) {
            value = Scalars.substitute(
                    value, plan instanceof ProjectNode project ? project.assignments() : ((UnionNode) plan).mapping(0));
            plan = plan.inputs().get(0);
        }
        if (query.symbols().size() != 1
                || !(plan instanceof ValuesNode values)
                || values.rows().size() != 1) {
            throw QueryUseOptimizerChecker.refuse(
                    "a scalar subquery with neither a table nor just one value, which H2 may fold");
        }
        value = Scalars.substitute(
                value, Lists.zip(values.outputs(), values.rows().get(0)));
        if (!(value instanceof Literal)) {
            return value;
        }
        // An alias hides a constant from the calls around it. In PostgreSQL mode, H2 gives one to whatever it folds.
        Scalar folded = calls.other(SUBQUERY, List.of(value));
        if (hasAlias(select) || !(folded instanceof Literal)) {
            throw QueryUseOptimizerChecker.refuse("a subquery of one constant, which H2 may not take for a constant");
        }
        return folded;
    }

    private static boolean hasAlias(Select select) {
        return select instanceof ParenthesedSelect parenthesed
                ? hasAlias(parenthesed.getSelect())
                : select instanceof PlainSelect plain && plain.getSelectItem(0).getAlias() != null;
    }

    private static boolean lacksFrom(Select select, BlockContext context) {
        if (select instanceof ParenthesedSelect parenthesed) {
            return lacksFrom(parenthesed.getSelect(), context);
        }
        if (select instanceof SetOperationList operation) {
            return operation.getSelects().stream().allMatch(operand -> lacksFrom(operand, context));
        }
        FromItem from = ((PlainSelect) select).getFromItem();
        if (from instanceof TableFunction function) {
            // The normalizer writes a bare VALUES in this way.
            return function.getAlias() == null
                    && context.vocabulary().isMarked(function.getFunction(), Vocabulary.Marker.VALUES);
        }
        return from == null
                || (from instanceof Table table && context.name(table.getName()).equalsIgnoreCase("DUAL"));
    }
}
