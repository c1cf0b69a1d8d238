package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Scalar;
import java.util.List;

/** A stable sort. */
public record SortNode(Plan input, List<SortKey> keys) implements UnaryPlan {
    public static Plan of(Plan input, List<SortKey> keys) {
        return keys.isEmpty() ? input : new SortNode(input, SortKey.withoutRepeats(keys));
    }

    @Override
    public Plan withInput(Plan replacement) {
        return new SortNode(replacement, keys);
    }

    @Override
    public List<Scalar> expressions() {
        return List.copyOf(SortKey.symbols(keys));
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new SortNode(input, renaming.sortKeys(keys));
    }
}
