package dev.millrace.executor.spill;

import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.SortKey;
import java.util.List;

/** FETCH FIRST ... WITH TIES over a spool. */
public final class Ties {
    private Ties() {}

    /** The position after the last row that equals the one at the given position, in a spool sorted by the keys. */
    public static long end(Spool rows, long position, List<SortKey> keys, ExecutionContext context) {
        List<Symbol> columns = Lists.distinct(SortKey.symbols(keys));
        RowOrder order = new RowOrder(SortColumn.of(keys, columns, context.host()));
        int first = rows.blockAt(position);
        RowSet targets = rows.read(first, columns);
        for (int block = first; block < rows.blockCount(); block++) {
            context.token().check();
            RowSet candidates = rows.read(block, columns);
            int end = order.search(candidates, 0, targets, (int) (position - rows.start(first)), true);
            if (end < candidates.size()) {
                return rows.start(block) + end;
            }
        }
        return rows.size();
    }
}
