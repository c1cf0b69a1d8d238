package dev.millrace.planner.rewrite;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * {@code (a AND x) OR (a AND y)} becomes {@code a AND (x OR y)}, which holds in three-valued logic too. It exposes join
 * keys that are repeated in every arm.
 */
final class OrFactoring {
    private OrFactoring() {}

    static Scalar apply(Scalar disjunction) {
        List<List<Scalar>> arms = Lists.map(
                Predicates.disjuncts(disjunction), arm -> Lists.map(Predicates.conjuncts(arm), OrFactoring::oriented));
        if (arms.size() < 2) {
            return disjunction;
        }
        Set<Scalar> common = new LinkedHashSet<>(arms.get(0));
        arms.forEach(common::retainAll);
        if (common.isEmpty()) {
            return disjunction;
        }
        Scalar rest = Predicates.or(Lists.map(
                arms, arm -> Predicates.and(Lists.filter(arm, term -> !common.contains(term)))));
        return Predicates.and(Lists.append(common, rest));
    }

    /** One spelling for {@code a = b} and {@code b = a}. */
    private static Scalar oriented(Scalar term) {
        if (term instanceof Call call
                && Predicates.isSymbolEquality(call)
                && ((Symbol) call.argument(0)).id() > ((Symbol) call.argument(1)).id()) {
            return Predicates.equal(call.argument(1), call.argument(0));
        }
        return term;
    }
}
