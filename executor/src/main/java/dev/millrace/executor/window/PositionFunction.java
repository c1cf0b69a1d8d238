package dev.millrace.executor.window;

import org.jspecify.annotations.Nullable;

/** A window function, ready to be asked for each position in turn. */
interface PositionFunction {
    @Nullable
    Object at(WindowRows.Partition partition, int position);
}
