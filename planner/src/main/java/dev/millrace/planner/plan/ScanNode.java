package dev.millrace.planner.plan;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.util.List;
import java.util.Optional;

/**
 * Reads a table in row-key order.
 *
 * @param columns for each output, its position in the table
 * @param dynamicFilters tests against the keys of joins higher up; rows that fail one may be dropped
 */
public record ScanNode(
        BaseTable table,
        String alias,
        List<Symbol> outputs,
        List<Integer> columns,
        List<DynamicFilter> dynamicFilters,
        ScanHint hint)
        implements LeafPlan {
    public int columnOf(Symbol output) {
        return columns.get(outputs.indexOf(output));
    }

    public Optional<Symbol> outputFor(int column) {
        int position = columns.indexOf(column);
        return position < 0 ? Optional.empty() : Optional.of(outputs.get(position));
    }

    /** Whether some index of the table starts with the output's column. */
    public boolean leadsIndex(Symbol output) {
        return table.indexes().stream().anyMatch(index -> index.columns().get(0) == columnOf(output));
    }

    public ScanNode withOutputs(List<Symbol> kept) {
        return new ScanNode(table, alias, kept, Lists.map(kept, this::columnOf), dynamicFilters, hint);
    }

    public ScanNode withColumn(Symbol output, int position) {
        return new ScanNode(
                table, alias, Lists.append(outputs, output), Lists.append(columns, position), dynamicFilters, hint);
    }

    public ScanNode withDynamicFilters(List<DynamicFilter> filters) {
        return new ScanNode(table, alias, outputs, columns, filters, hint);
    }

    public ScanNode withHint(ScanHint replacement) {
        return new ScanNode(table, alias, outputs, columns, dynamicFilters, replacement);
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new ScanNode(table, alias, renaming.symbols(outputs), columns, List.of(), hint);
    }
}
