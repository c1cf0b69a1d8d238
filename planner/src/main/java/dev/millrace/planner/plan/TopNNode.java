package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Scalar;
import java.util.List;

/** The first {@code count} rows of a stable sort. */
public record TopNNode(Plan input, List<SortKey> keys, long count) implements UnaryPlan {
    @Override
    public Plan withInput(Plan replacement) {
        return new TopNNode(replacement, keys, count);
    }

    @Override
    public List<Scalar> expressions() {
        return List.copyOf(SortKey.symbols(keys));
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new TopNNode(input, renaming.sortKeys(keys), count);
    }
}
