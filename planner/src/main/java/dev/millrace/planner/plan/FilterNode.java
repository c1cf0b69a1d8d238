package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import java.util.Collection;
import java.util.List;

/** Keeps the rows for which the predicate is true. */
public record FilterNode(Plan input, Scalar predicate) implements UnaryPlan {
    /** The input itself if there is nothing to test. */
    public static Plan of(Plan input, Collection<? extends Scalar> conjuncts) {
        Scalar predicate = Predicates.and(conjuncts);
        return predicate.equals(Literal.TRUE) ? input : new FilterNode(input, predicate);
    }

    public List<Scalar> conjuncts() {
        return Predicates.conjuncts(predicate);
    }

    @Override
    public Plan withInput(Plan replacement) {
        return new FilterNode(replacement, predicate);
    }

    @Override
    public List<Scalar> expressions() {
        return List.of(predicate);
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new FilterNode(input, renaming.scalar(predicate));
    }
}
