package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.ast.Node;
import dev.millrace.planner.ast.Nodes;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.ReasonCode;
import java.util.List;
import java.util.function.Predicate;

/** H2 keeps a state for each group, with a slot for every aggregate and for every column that is read outside one. */
public final class GroupStates {
    private GroupStates() {}

    /**
     * A group starts with as many slots as the block has expressions, and a filtered aggregate gets its slot only once
     * a row passes. If that slot lies beyond the state of an earlier group, H2 fails.
     *
     * @param computed the expressions of a block with GROUP BY that are not keys
     * @param keys how many keys it has
     */
    public static void checkFilters(List<Expression> computed, int keys, Predicate<Node> isAggregate) {
        boolean filtered = false;
        int slots = 0;
        for (Expression expression : computed) {
            List<Expression> windowed = Lists.map(Nodes.find(expression, Expression.Over.class), Expression.Over::call);
            Predicate<Node> ofGroup =
                    node -> isAggregate.test(node) && windowed.stream().noneMatch(call -> call == node);
            for (Expression part : Nodes.find(expression, Expression.class, ofGroup.negate())) {
                slots += ofGroup.test(part) || part instanceof Expression.Column ? 1 : 0;
                filtered |= ofGroup.test(part)
                        && part instanceof Expression.Aggregate aggregate
                        && aggregate.filter() != null;
            }
        }
        if (filtered && slots > computed.size() + keys) {
            throw refuse(
                    ReasonCode.AGGREGATES_IN_ONE_COLUMN,
                    "FILTER in a query with more aggregates than columns, on which H2 may fail");
        }
    }

    /**
     * Checks a select item that HAVING or QUALIFY names by its alias. H2 then saves its columns with the group, and
     * reads the saved values when it computes the next row's key.
     */
    public static void checkAlias(boolean isGroupingKey) {
        if (isGroupingKey) {
            throw refuse(
                    ReasonCode.ALIAS_IN_HAVING,
                    "the alias of a grouping key in HAVING or QUALIFY, which H2 may reject");
        }
    }
}
