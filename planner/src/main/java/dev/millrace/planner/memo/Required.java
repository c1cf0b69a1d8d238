package dev.millrace.planner.memo;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.SortKey;
import java.util.List;
import java.util.Optional;

/**
 * The physical properties that a parent asks of its input.
 *
 * @param order empty if any order will do
 * @param partitioning columns such that rows which agree on them come to one thread; empty if any split will do
 */
record Required(Location location, List<SortKey> order, List<Symbol> partitioning) {
    static final Required IN_ENGINE = new Required(Location.ENGINE, List.of(), List.of());
    static final Required IN_H2 = new Required(Location.H2, List.of(), List.of());

    static Required ordered(List<SortKey> keys) {
        return new Required(Location.ENGINE, keys, List.of());
    }

    static Required partitioned(List<Symbol> keys) {
        return new Required(Location.ENGINE, List.of(), keys);
    }

    /** Whether it asks for nothing but a location. */
    boolean isPlain() {
        return order.isEmpty() && partitioning.isEmpty();
    }

    /** What an input with these columns would have to deliver for an operator that keeps its rows' order and threads. */
    Optional<Required> passedTo(List<Symbol> columns) {
        // Rows that are together by some of the keys are together by all of them.
        List<Symbol> available = Lists.filter(partitioning, columns::contains);
        boolean possible = columns.containsAll(SortKey.symbols(order)) && available.isEmpty() == partitioning.isEmpty();
        return possible ? Optional.of(new Required(location, order, available)) : Optional.empty();
    }
}
