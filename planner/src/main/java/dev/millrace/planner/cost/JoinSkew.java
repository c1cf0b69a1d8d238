package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Equivalences;
import dev.millrace.planner.expression.Symbol;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Follows {@link FrequentKeys} through H2's nested loops, which add one table at a time. */
final class JoinSkew {
    private final Equivalences keys;
    private final Statistics statistics;
    private final Function<Symbol, Optional<FrequentKeys.Input>> inputOf;
    private final Map<Set<Symbol>, KeyClass> classes = new HashMap<>();

    private record KeyClass(List<FrequentKeys.Input> members, Optional<FrequentKeys> frequent) {
        double factor(Predicate<Symbol> isJoined) {
            long joined = 0;
            for (int index = 0; index < members.size(); index++) {
                joined |= isJoined.test(members.get(index).key()) ? 1L << index : 0;
            }
            return Long.bitCount(joined) < 2 || frequent.isEmpty()
                    ? 1
                    : frequent.get().factor(joined, true);
        }
    }

    /** @param inputOf the table of a column, with its own conditions */
    JoinSkew(Equivalences keys, Statistics statistics, Function<Symbol, Optional<FrequentKeys.Input>> inputOf) {
        this.keys = keys;
        this.statistics = statistics;
        this.inputOf = inputOf;
    }

    /** How many times as many rows the join with one more column gives as even values would. */
    double join(Predicate<Symbol> isJoined, Symbol added) {
        KeyClass members = classes.computeIfAbsent(keys.classOf(added), this::keyClass);
        // The sample may have missed a value in one table, so it never lowers an estimate.
        return Math.max(1, members.factor(isJoined.or(added::equals)) / members.factor(isJoined));
    }

    private KeyClass keyClass(Set<Symbol> columns) {
        List<FrequentKeys.Input> members = columns.stream()
                .flatMap(column -> inputOf.apply(column).stream())
                .sorted(Comparator.comparingDouble(input -> input.column().domain()))
                .limit(Long.SIZE)
                .toList();
        return new KeyClass(members, FrequentKeys.of(members, statistics));
    }
}
