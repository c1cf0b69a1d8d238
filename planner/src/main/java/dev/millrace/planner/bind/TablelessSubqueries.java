package dev.millrace.planner.bind;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.FromItem;
import dev.millrace.planner.ast.Query;
import dev.millrace.planner.ast.SelectItem;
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

/**
 * Binds scalar subqueries without a FROM clause. H2 puts the expression of such a one in its place, so that the calls around
 * it may see a constant, with the type of its value.
 */
final class TablelessSubqueries {
    private static final SqlTemplate SUBQUERY = SqlTemplate.of("(SELECT ", ")");

    private TablelessSubqueries() {}

    static boolean isTableless(Query select, BoundQuery query) {
        return lacksFrom(select)
                && !Plans.contains(query.plan(), node -> node instanceof LeafPlan && !(node instanceof ValuesNode));
    }

    static Scalar value(Query select, BoundQuery query, CallFactory calls) {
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
            throw refuse("a scalar subquery with neither a table nor just one value, which H2 may fold");
        }
        value = Scalars.substitute(
                value, Lists.zip(values.outputs(), values.rows().get(0)));
        if (!(value instanceof Literal)) {
            return value;
        }
        // An alias hides a constant from the calls around it. In PostgreSQL mode, H2 gives one to whatever it folds.
        Scalar folded = calls.other(SUBQUERY, List.of(value));
        if (hasAlias(select) || !(folded instanceof Literal)) {
            throw refuse("a subquery of one constant, which H2 may not take for a constant");
        }
        return folded;
    }

    private static boolean hasAlias(Query query) {
        return bodyOf(query) instanceof Query.Select select
                && select.items().get(0) instanceof SelectItem.Value item
                && item.alias() != null;
    }

    private static boolean lacksFrom(Query query) {
        Query body = bodyOf(query);
        if (body instanceof Query.SetOperation operation) {
            return operation.operands().stream().allMatch(TablelessSubqueries::lacksFrom);
        }
        if (body instanceof Query.Select select) {
            return select.from().stream().allMatch(TablelessSubqueries::isNoTable);
        }
        return !(body instanceof Query.ExplicitTable explicit) || isNoTable(explicit.table());
    }

    private static boolean isNoTable(FromItem item) {
        return item instanceof FromItem.Table table
                ? table.name().equalsIgnoreCase("DUAL")
                : item instanceof FromItem.Rows rows && rows.alias() == null;
    }

    private static Query bodyOf(Query query) {
        if (query instanceof Query.With with) {
            return bodyOf(with.body());
        }
        return query instanceof Query.Ordered ordered ? ordered.body() : query;
    }
}
