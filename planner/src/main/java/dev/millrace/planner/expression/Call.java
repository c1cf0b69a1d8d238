package dev.millrace.planner.expression;

import dev.millrace.planner.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operator or function applied to arguments.
 *
 * @param spelling the SQL of a CAST, SESSION_VALUE or OTHER operation; null for those that have a usual spelling
 */
public record Call(
        Operation operation,
        List<Scalar> arguments,
        SqlType type,
        @Nullable SqlTemplate spelling) implements Scalar {
    public Call {
        arguments = List.copyOf(arguments);
    }

    public Call(Operation operation, List<Scalar> arguments, SqlType type) {
        this(operation, arguments, type, null);
    }

    public SqlTemplate template() {
        return spelling != null ? spelling : SqlTemplate.of(operation, arguments.size());
    }

    public Scalar argument(int index) {
        return arguments.get(index);
    }

    public Call withArguments(List<Scalar> replacements) {
        return new Call(operation, replacements, type, spelling);
    }

    public boolean is(Operation other) {
        return operation == other;
    }

    /** Whether the first argument compares with each of the others without a conversion. */
    public boolean comparesDirectly() {
        SqlType first = argument(0).type();
        for (Scalar argument : arguments) {
            if (!first.comparesDirectlyWith(argument.type())) {
                return false;
            }
        }
        return true;
    }
}
