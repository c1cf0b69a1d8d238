package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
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

    /** The same rows and columns, from a copy of the definition. */
    public Plan inlined(Plan definition, SymbolAllocator symbols) {
        Plans.Copy copy = Plans.copy(definition, symbols);
        return new ProjectNode(copy.plan(), outputs, List.copyOf(copy.renaming().symbols(columns)));
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new CteScanNode(cte, renaming.symbols(outputs), columns);
    }
}
