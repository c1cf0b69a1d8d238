package dev.millrace.planner.plan;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/**
 * Adds to each row some columns of the table's row with its key, read from the statement's snapshot. They are NULL
 * where the key is, as in a row that an outer join has padded. Only physical plans have this operator.
 *
 * @param columns for each fetched symbol, its position in the table
 */
public record FetchNode(Plan input, BaseTable table, Symbol rowKey, List<Symbol> fetched, List<Integer> columns)
        implements UnaryPlan {
    public int columnOf(Symbol symbol) {
        return columns.get(fetched.indexOf(symbol));
    }

    @Override
    public List<Symbol> outputs() {
        return Lists.concat(input.outputs(), fetched);
    }

    @Override
    public Plan withInput(Plan replacement) {
        return new FetchNode(replacement, table, rowKey, fetched, columns);
    }

    @Override
    public List<Scalar> expressions() {
        return List.of(rowKey);
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new FetchNode(input, table, renaming.symbol(rowKey), renaming.symbols(fetched), columns);
    }
}
