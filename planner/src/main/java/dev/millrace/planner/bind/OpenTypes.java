package dev.millrace.planner.bind;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.ReasonCode;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Keeps track of the places in a statement where H2 settles a type only once it has the parameters' values. */
final class OpenTypes {
    private final Set<Symbol> untyped = new HashSet<>();
    private int doubts;
    private boolean doubtInSelectList;

    /** Notes a column that H2 declares without a type, although its values have one. */
    void addUntyped(Symbol column) {
        untyped.add(column);
    }

    boolean isUntyped(Symbol column) {
        return untyped.contains(column);
    }

    /** The value, for a use in which H2 would go by its declared type. */
    <T extends Scalar> T typed(T value) {
        if (value instanceof Symbol column && untyped.contains(column)) {
            throw refuse(
                    ReasonCode.UNTYPED_PARAMETER, "this use of a parameter without a CAST, whose type H2 leaves open");
        }
        return value;
    }

    /** The same for all columns of a query. */
    BoundQuery typed(BoundQuery query) {
        query.symbols().forEach(this::typed);
        return query;
    }

    /** Notes a call whose values are certain, but whose label or declared type depends on what H2 sees when it prepares. */
    void noteDoubt() {
        doubts++;
    }

    /** Binds a select list, and the grouping keys that may be part of it. */
    <T> T inSelectList(Supplier<T> binding) {
        int before = doubts;
        T bound = binding.get();
        doubtInSelectList |= doubts > before;
        return bound;
    }

    boolean mayShowInMetadata() {
        return doubtInSelectList;
    }
}
