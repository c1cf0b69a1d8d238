package dev.millrace.planner.catalog;

import dev.millrace.planner.type.SqlType;
import java.util.List;
import java.util.Optional;

/**
 * What a session can name beside tables and built-in functions. Only H2's code in that session can evaluate it. Each
 * method throws {@link dev.millrace.planner.type.UnsupportedQueryException} for an object that exists, but may have side
 * effects or run statements of its own.
 */
public interface Extensions {
    /** For a plan that runs away from the session, or whose result outlives the statement. */
    Extensions NONE = new Extensions() {};

    /** A user's type. */
    enum Domain {
        /** It only gives a name to a built-in type. */
        PLAIN,
        /** It has constraints, which a cast to it tests. */
        CHECKED
    }

    /** The type of the value that the variable has now. */
    default Optional<SqlType> variableType(String name) {
        return Optional.empty();
    }

    /** Notes that the plan holds only while a variable, whose type has been asked for, keeps its value. */
    default void dependOnValueOf(String variable) {}

    /** The quoted, qualified name of the user's function that a call by this name means. */
    default Optional<String> function(QualifiedName name) {
        return Optional.empty();
    }

    default Optional<Domain> domain(QualifiedName name) {
        return Optional.empty();
    }

    /** The rows of CSVREAD or of a user's function, for arguments that are SQL literals. */
    default Optional<ForeignTable> tableFunction(QualifiedName name, List<String> arguments) {
        return Optional.empty();
    }
}
