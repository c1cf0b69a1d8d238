package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import java.util.List;

/**
 * What an expression may refer to.
 *
 * @param values columns, and aggregates or window functions where those are allowed
 * @param columns those of the values that a subquery may refer to
 * @param outer the columns of enclosing queries
 * @param identity rows that are equal in these values are interchangeable
 * @param cost roughly how often H2 evaluates an expression here
 */
record Namespace(List<Value> values, List<Value> columns, List<Value> outer, List<Value> identity, double cost) {
    static final Namespace NONE = repeated(1);

    record Value(Fragment sql, Family family) {
        static Value of(Fragment sql, Family family) {
            return new Value(family.mark(sql), family);
        }
    }

    /** The empty scope of a query that H2 runs so many times. */
    static Namespace repeated(double times) {
        return new Namespace(List.of(), List.of(), List.of(), List.of(), times);
    }

    Namespace join(Namespace right) {
        return new Namespace(
                Lists.concat(values, right.values),
                Lists.concat(columns, right.columns),
                outer,
                Lists.concat(identity, right.identity),
                cost * right.cost);
    }

    /** The scope of a subquery before it has any tables. */
    Namespace nested(boolean correlated) {
        return new Namespace(
                List.of(), List.of(), correlated ? Lists.concat(outer, columns) : List.of(), List.of(), cost);
    }

    Namespace withValues(List<Value> others) {
        return new Namespace(others, columns, outer, identity, cost);
    }

    Namespace withoutOuter() {
        return new Namespace(values, columns, List.of(), identity, cost);
    }
}
