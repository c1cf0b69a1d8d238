package dev.millrace.planner.expression;

import dev.millrace.planner.type.SqlType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An operator or function applied to arguments.
 *
 * @param spelling the SQL of a CAST, SESSION_VALUE, USER_CODE or OTHER operation; null for those that have a usual spelling
 * @param varyingInH2 the positions of the arguments that were no constants as written. H2 gives some calls another
 *     meaning on constants, so it must not take for one what a rewrite has put there.
 */
public record Call(
        Operation operation,
        List<Scalar> arguments,
        SqlType type,
        @Nullable SqlTemplate spelling,
        Set<Integer> varyingInH2)
        implements Scalar {
    public Call {
        arguments = List.copyOf(arguments);
    }

    public Call(Operation operation, List<Scalar> arguments, SqlType type, @Nullable SqlTemplate spelling) {
        this(operation, arguments, type, spelling, Set.of());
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
        return new Call(operation, replacements, type, spelling, varyingInH2);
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
