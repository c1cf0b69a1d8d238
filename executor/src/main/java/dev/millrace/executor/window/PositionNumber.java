package dev.millrace.executor.window;

/** A window function whose result is a long, or the position of another row's value. It is asked for each position in turn. */
interface PositionNumber {
    long at(WindowRows.Partition partition, int position);
}
