package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/** Rows of constants; without rows, the empty relation. */
public record ValuesNode(List<Symbol> outputs, List<List<Literal>> rows) implements LeafPlan {
    public static final ValuesNode SINGLE_ROW = new ValuesNode(List.of(), List.of(List.of()));

    public static ValuesNode empty(List<Symbol> outputs) {
        return new ValuesNode(outputs, List.of());
    }

    public static boolean isEmpty(Plan plan) {
        return plan instanceof ValuesNode values && values.rows.isEmpty();
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new ValuesNode(renaming.symbols(outputs), rows);
    }
}
