package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * How a join finds the build rows that may match a probe row. In each key, left is the probe side and right the build
 * side.
 *
 * @param keySets one hash table each. There are several for an OR or an IN list: a row is a candidate if any of them
 *     has it. A single empty set makes every row one.
 * @param bounds comparisons of one build expression, their first argument, with the probe row; they narrow a key's rows
 * @param residual what is left to test on each candidate
 */
public record JoinAccess(List<List<JoinKey>> keySets, List<Call> bounds, List<Scalar> residual) {
    public static JoinAccess of(JoinNode join) {
        Set<Symbol> build = Set.copyOf(join.build().outputs());
        JoinCondition condition = JoinCondition.of(join.conjuncts(), build);
        List<List<JoinKey>> arms = DisjunctiveKeys.of(condition, build);
        if (!arms.isEmpty()) {
            return new JoinAccess(arms, List.of(), condition.residual());
        }
        Map<Scalar, Call> bounds = join.method().sortsBuild() ? bounds(condition.residual(), build) : Map.of();
        return new JoinAccess(
                List.of(condition.keys()),
                List.copyOf(bounds.values()),
                Lists.filter(condition.residual(), conjunct -> !bounds.containsKey(conjunct)));
    }

    /** The keys on which all matching rows agree. */
    public List<JoinKey> commonKeys() {
        return Lists.filter(keySets.get(0), key -> keySets.stream().allMatch(keys -> keys.contains(key)));
    }

    /** All that is evaluated on the build side, apart from the residual. */
    public List<Scalar> buildValues() {
        return values(JoinKey::right, 0);
    }

    public List<Scalar> probeValues() {
        return values(JoinKey::left, 1);
    }

    private List<Scalar> values(Function<JoinKey, Scalar> side, int boundArgument) {
        List<Scalar> values = new ArrayList<>();
        keySets.forEach(keys -> values.addAll(Lists.map(keys, side)));
        bounds.forEach(bound -> values.add(bound.argument(boundArgument)));
        return Lists.distinct(values);
    }

    /** The inequalities on the build expression that has most, each with the conjunct that it restates. */
    private static Map<Scalar, Call> bounds(List<Scalar> conjuncts, Set<Symbol> build) {
        Map<Scalar, Map<Scalar, Call>> byExpression = new LinkedHashMap<>();
        for (Scalar conjunct : conjuncts) {
            if (conjunct instanceof Call call && call.operation().isComparison() && !call.is(Operation.NOT_EQUAL)) {
                JoinKey.of(Predicates.equal(call.argument(0), call.argument(1)), build)
                        .ifPresent(sides -> {
                            Operation comparison = sides.right().equals(call.argument(0))
                                    ? call.operation()
                                    : call.operation().mirrored();
                            byExpression
                                    .computeIfAbsent(sides.right(), key -> new LinkedHashMap<>())
                                    .put(
                                            conjunct,
                                            Predicates.compare(
                                                    comparison, /* left= */ sides.right(), /* right= */ sides.left()));
                        });
            }
        }
        return byExpression.values().stream()
                .max(Comparator.comparingInt(Map::size))
                .orElse(Map.of());
    }
}
