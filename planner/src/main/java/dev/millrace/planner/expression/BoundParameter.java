package dev.millrace.planner.expression;

import dev.millrace.planner.type.SqlType;

/**
 * A JDBC parameter with its value. It stays apart from a literal because H2 types the surrounding expression before
 * it knows the value: {@code int_column / ?} rounds a bound 2.5.
 *
 * @param number counted from 1
 */
public record BoundParameter(int number, Literal bound) implements Scalar {
    @Override
    public SqlType type() {
        return bound.type();
    }
}
