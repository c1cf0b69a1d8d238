package dev.millrace.planner.rule;

import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.property.RowBounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a limit or top-N asks of an input further down.
 *
 * @param order empty for a plain limit
 */
record LimitCopy(long count, List<SortKey> order) {
    /** Nothing for other nodes, and for a limit with ties or without an end. */
    static Optional<LimitCopy> of(Plan node) {
        if (node instanceof TopNNode top) {
            return Optional.of(new LimitCopy(top.count(), top.keys()));
        }
        if (node instanceof LimitNode limit && limit.ties().isEmpty() && limit.end() != LimitNode.ALL) {
            return Optional.of(new LimitCopy(limit.end(), List.of()));
        }
        return Optional.empty();
    }

    /**
     * The limited input; nothing if it lacks a sort key or has its limit already, which also ends the rules' loop.
     *
     * @param columns what each column above is called in the input
     */
    Optional<Plan> onto(Plan input, Map<Symbol, ? extends Scalar> columns) {
        List<SortKey> keys = new ArrayList<>();
        for (SortKey key : order) {
            if (!(columns.get(key.symbol()) instanceof Symbol source)
                    || !input.outputs().contains(source)) {
                return Optional.empty();
            }
            keys.add(key.on(source));
        }
        if (RowBounds.atMost(input) <= count) {
            return Optional.empty();
        }
        return Optional.of(
                keys.isEmpty()
                        ? new LimitNode(input, 0, count, List.of(), true)
                        : new TopNNode(input, SortKey.withoutRepeats(keys), count));
    }
}
