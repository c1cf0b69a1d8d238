package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Symbol;
import java.util.List;

/** The integers of SYSTEM_RANGE: {@code count} of them, from {@code first} upwards. */
public record RangeNode(Symbol output, long first, long step, long count) implements LeafPlan {
    /** With no larger bound or step, neither the engine's arithmetic nor H2's overflows. */
    public static final long LARGEST_BOUND = 1L << 61;

    @Override
    public List<Symbol> outputs() {
        return List.of(output);
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new RangeNode(renaming.symbol(output), first, step, count);
    }
}
