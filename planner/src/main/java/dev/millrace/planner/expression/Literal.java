package dev.millrace.planner.expression;

import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** A constant, held in the Java class that {@link TypeKind} names for its type. */
public record Literal(@Nullable Object value, SqlType type) implements Scalar {
    public static final Literal TRUE = new Literal(true, SqlType.BOOLEAN);
    public static final Literal FALSE = new Literal(false, SqlType.BOOLEAN);
    public static final Literal UNKNOWN = new Literal(null, SqlType.BOOLEAN);

    public static Literal of(boolean value) {
        return value ? TRUE : FALSE;
    }

    public static Literal bigint(long value) {
        return new Literal(value, SqlType.BIGINT);
    }

    public static Literal nullOf(SqlType type) {
        return new Literal(null, type);
    }
}
