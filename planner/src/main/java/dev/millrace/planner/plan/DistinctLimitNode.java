package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/** The first {@code count} distinct keys; it stops reading when it has them. */
public record DistinctLimitNode(Plan input, List<Symbol> keys, long count) implements UnaryPlan {
    @Override
    public List<Symbol> outputs() {
        return keys;
    }

    @Override
    public Plan withInput(Plan replacement) {
        return new DistinctLimitNode(replacement, keys, count);
    }

    @Override
    public List<Scalar> expressions() {
        return List.copyOf(keys);
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new DistinctLimitNode(input, renaming.symbols(keys), count);
    }
}
