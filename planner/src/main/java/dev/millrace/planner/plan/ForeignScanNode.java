package dev.millrace.planner.plan;

import dev.millrace.planner.catalog.ForeignTable;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.syntax.SqlText;
import java.util.List;
import java.util.Optional;

/**
 * Has H2 produce all rows of a table that it does not store, on the statement's thread.
 *
 * @param columns for each output, its name in the table
 */
public record ForeignScanNode(ForeignTable table, List<Symbol> outputs, List<String> columns) implements LeafPlan {
    public ForeignScanNode withOutputs(List<Symbol> kept) {
        return new ForeignScanNode(table, kept, Lists.map(kept, output -> columns.get(outputs.indexOf(output))));
    }

    /** The query that reads the rows. */
    public H2QueryNode query() {
        String list = columns.isEmpty() ? "1" : String.join(", ", Lists.map(columns, SqlText::quoteName));
        return new H2QueryNode("SELECT " + list + " FROM " + table.sql(), List.of(), outputs, this, Optional.empty());
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new ForeignScanNode(table, renaming.symbols(outputs), columns);
    }
}
