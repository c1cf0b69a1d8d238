package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;

/** A join condition split into hash keys and the conjuncts that must be tested on each pair. */
public record JoinCondition(List<JoinKey> keys, List<Scalar> residual) {
    public static JoinCondition of(JoinNode join) {
        return of(join.conjuncts(), new HashSet<>(join.right().outputs()));
    }

    public static JoinCondition of(List<Scalar> conjuncts, Collection<Symbol> rightSymbols) {
        List<JoinKey> keys = new ArrayList<>();
        List<Scalar> residual = new ArrayList<>();
        for (Scalar conjunct : conjuncts) {
            JoinKey.of(conjunct, rightSymbols).ifPresentOrElse(keys::add, () -> residual.add(conjunct));
        }
        return new JoinCondition(List.copyOf(keys), List.copyOf(residual));
    }

    public List<Scalar> leftKeys() {
        return Lists.map(keys, JoinKey::left);
    }

    /** The right sides of the keys in which NULL matches nothing. */
    public List<Scalar> strictRightKeys() {
        return Lists.map(Lists.filter(keys, key -> !key.nullSafe()), JoinKey::right);
    }

    public List<Scalar> rightKeys() {
        return Lists.map(keys, JoinKey::right);
    }
}
