package dev.millrace.planner.rewrite;

import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.QueryPlan;
import java.util.List;
import java.util.Set;

/**
 * What the passes over one query share.
 *
 * @param query as it was bound
 * @param disabled the names of the rewriters and rules that are switched off
 */
public record RewriteContext(
        QueryPlan query, SymbolAllocator symbols, Host host, Statistics statistics, Set<String> disabled) {
    public boolean isEnabled(String name) {
        return !disabled.contains(name);
    }

    public List<Symbol> resultColumns() {
        return query.columns();
    }
}
