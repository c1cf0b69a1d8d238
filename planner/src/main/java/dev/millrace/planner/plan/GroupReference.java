package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Symbol;
import java.util.List;

/** Stands for any plan of a memo group. It occurs only inside the memo. */
public record GroupReference(int group, List<Symbol> outputs) implements LeafPlan {
    @Override
    public Plan renamed(Renaming renaming) {
        throw new IllegalStateException("a memo group cannot be renamed");
    }
}
