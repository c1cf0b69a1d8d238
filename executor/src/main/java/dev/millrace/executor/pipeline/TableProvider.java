package dev.millrace.executor.pipeline;

import dev.millrace.executor.store.TableData;
import dev.millrace.planner.catalog.BaseTable;
import java.util.Set;

/** Gives an execution its tables, all as of one snapshot. */
public interface TableProvider {
    /** Opens the columns at these positions in the table. */
    TableData open(BaseTable table, Set<Integer> columns);
}
