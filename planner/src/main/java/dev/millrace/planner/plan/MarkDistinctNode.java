package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/** Passes all rows in order, with a marker that is true on the first row of each key. */
public record MarkDistinctNode(Plan input, List<Symbol> keys, Symbol marker) implements UnaryPlan {
    @Override
    public List<Symbol> outputs() {
        return Lists.append(input.outputs(), marker);
    }

    @Override
    public Plan withInput(Plan replacement) {
        return new MarkDistinctNode(replacement, keys, marker);
    }

    @Override
    public List<Scalar> expressions() {
        return List.copyOf(keys);
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new MarkDistinctNode(input, renaming.symbols(keys), renaming.symbol(marker));
    }
}
