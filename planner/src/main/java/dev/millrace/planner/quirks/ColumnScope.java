package dev.millrace.planner.quirks;

import dev.millrace.planner.expression.Symbol;

/** The columns that the expressions of one block can read. */
public interface ColumnScope {
    /** Whether the column is one of the block's own tables. */
    boolean definesLocally(Symbol symbol);

    /** Whether the column belongs to an enclosing block. */
    boolean definesOutside(Symbol symbol);
}
