package dev.millrace.planner.rewrite;

import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import java.util.List;
import java.util.Set;

/**
 * What the passes over one query share.
 *
 * @param disabled the names of the rewriters and rules that are switched off
 */
public record RewriteContext(
        List<Symbol> resultColumns, SymbolAllocator symbols, Host host, Statistics statistics, Set<String> disabled) {
    public boolean isEnabled(String name) {
        return !disabled.contains(name);
    }
}
