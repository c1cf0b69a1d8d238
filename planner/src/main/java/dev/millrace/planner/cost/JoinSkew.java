package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Equivalences;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Follows frequent key values through a chain of joins. A customer with a hundredth of the orders and a hundredth of the
 * tickets makes far more pairs than average counts suggest, and then dominates the next join on that key too.
 */
final class JoinSkew {
    private final Estimator estimator;
    private final Equivalences keys;
    /** For each class of equal columns, the shares of its frequent values among the rows joined so far. */
    private final Map<Symbol, Map<Object, Double>> joined = new HashMap<>();

    JoinSkew(Estimator estimator, Equivalences keys) {
        this.estimator = estimator;
        this.keys = keys;
    }

    /** Takes one more join into account, and tells how many times as many rows it gives as even values would. */
    double join(Symbol known, Symbol added) {
        ColumnEstimate left = estimator.column(known);
        ColumnEstimate right = estimator.column(added);
        Symbol key = keys.classOf(known).iterator().next();
        Map<Object, Double> leftShares = joined.computeIfAbsent(key, first -> left.frequentValues());
        Map<Object, Double> rightShares = right.frequentValues();
        double even = 1 / Math.max(left.domain(), right.domain());
        Map<Object, Double> pairs = new LinkedHashMap<>();
        for (Object value : Lists.union(leftShares.keySet(), rightShares.keySet())) {
            pairs.put(value, leftShares.getOrDefault(value, even) * rightShares.getOrDefault(value, even));
        }
        double matching = sum(pairs) + even * Math.max(0, 1 - sum(leftShares)) * Math.max(0, 1 - sum(rightShares));
        pairs.replaceAll((value, share) -> share / matching);
        joined.put(key, pairs);
        // The sample may have missed a value in one table, so it never lowers an estimate.
        return Math.max(1, matching / even);
    }

    private static double sum(Map<Object, Double> shares) {
        return shares.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
