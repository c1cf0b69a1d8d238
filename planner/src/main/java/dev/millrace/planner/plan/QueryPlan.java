package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Symbol;
import java.util.List;

/**
 * A whole query.
 *
 * @param columns the symbol behind each result column; one may serve several
 * @param hints inner blocks first
 */
public record QueryPlan(Plan root, List<Symbol> columns, List<HintScope> hints) {
    public QueryPlan withRoot(Plan replacement) {
        return new QueryPlan(replacement, columns, hints);
    }
}
