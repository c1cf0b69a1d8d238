package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import java.util.Collection;
import java.util.Optional;

/**
 * An equality between an expression over one input and one over another, fit for a hash table.
 *
 * @param nullSafe whether NULL matches NULL
 */
public record JoinKey(Scalar left, Scalar right, boolean nullSafe) {
    /** Reads a conjunct as a key whose right side uses only the given symbols and whose left side uses none of them. */
    public static Optional<JoinKey> of(Scalar conjunct, Collection<Symbol> rightSymbols) {
        if (!(conjunct instanceof Call call)
                || !(call.is(Operation.EQUAL) || call.is(Operation.NOT_DISTINCT))
                || !call.comparesDirectly()) {
            return Optional.empty();
        }
        for (int side = 0; side < 2; side++) {
            Scalar left = call.argument(side);
            Scalar right = call.argument(1 - side);
            if (!Scalars.isConstant(left)
                    && !Scalars.isConstant(right)
                    && !Scalars.readsAny(left, rightSymbols)
                    && Scalars.readsOnly(right, rightSymbols)) {
                return Optional.of(new JoinKey(left, right, call.is(Operation.NOT_DISTINCT)));
            }
        }
        return Optional.empty();
    }

    public Scalar toPredicate() {
        return nullSafe ? Predicates.notDistinct(left, right) : Predicates.equal(left, right);
    }
}
