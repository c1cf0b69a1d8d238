package dev.millrace.planner.catalog;

import java.util.List;

/**
 * An index that H2 can use.
 *
 * @param columns positions in the table, in key order
 * @param unique whether no two rows without NULLs in these columns agree on all of them
 * @param rowKey whether the table itself is stored in the order of this index
 */
public record TableIndex(String name, List<Integer> columns, boolean unique, boolean rowKey) {}
