package dev.millrace.planner.memo;

import dev.millrace.planner.plan.SortKey;
import java.util.List;

/**
 * The physical properties that a parent asks of its input.
 *
 * @param order empty if any order will do
 */
record Required(Location location, List<SortKey> order) {
    static final Required IN_ENGINE = new Required(Location.ENGINE, List.of());
    static final Required IN_H2 = new Required(Location.H2, List.of());

    Required ordered(List<SortKey> keys) {
        return new Required(location, keys);
    }

    boolean isOrdered() {
        return !order.isEmpty();
    }
}
