package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Symbol;
import java.util.List;
import java.util.Optional;

/**
 * A part of the query that H2 runs, as generated SQL, on the statement's snapshot.
 *
 * @param parameters the values of {@code ?1} and up
 * @param source the plan that the SQL computes
 * @param lookUp if present, the SQL has one more parameter, and runs once for each key that this filter's join holds
 */
public record H2QueryNode(
        String sql, List<Literal> parameters, List<Symbol> outputs, Plan source, Optional<DynamicFilter> lookUp)
        implements LeafPlan {
    @Override
    public Plan renamed(Renaming renaming) {
        throw new IllegalStateException("a physical plan is never copied");
    }
}
