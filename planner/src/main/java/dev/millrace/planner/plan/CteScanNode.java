package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/**
 * Reads a shared result.
 *
 * @param columns for each output, the symbol of the definition that it reads
 */
public record CteScanNode(Cte cte, List<Symbol> outputs, List<Symbol> columns) implements LeafPlan {
    public Symbol columnOf(Symbol output) {
        return columns.get(outputs.indexOf(output));
    }

    public CteScanNode withOutputs(List<Symbol> kept) {
        return new CteScanNode(cte, kept, Lists.map(kept, this::columnOf));
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new CteScanNode(cte, renaming.symbols(outputs), columns);
    }
}
