package dev.millrace.planner.bind;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;

/** Refuses the values that the engine cannot hold, such as Java objects. */
final class EngineTypes {
    private EngineTypes() {}

    static void checkType(SqlType type, String owner) {
        if (type.kind() == TypeKind.UNSUPPORTED) {
            throw refuse(ReasonCode.LARGE_OBJECT, owner + " of type " + type.name());
        }
    }

    /** The column, unless the engine cannot hold its values. */
    static Symbol readable(Symbol column) {
        checkType(column.type(), "the column " + column.name());
        return column;
    }
}
