package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Symbol;
import java.util.List;
import java.util.Optional;

/**
 * A view that the setting {@code materialize} names, bound beside a query.
 *
 * @param cte stands for its kept result
 * @param query selects all its columns, and after them those that it needs to follow writes
 * @param readAs what the query calls it, if that names it
 */
public record MaterializedView(Cte cte, QueryPlan query, Optional<Cte> readAs) {
    /** Reads the kept result into the given symbols, one for each of its first columns. */
    public CteScanNode reader(List<Symbol> outputs) {
        return new CteScanNode(cte, outputs, query.columns().subList(0, outputs.size()));
    }
}
