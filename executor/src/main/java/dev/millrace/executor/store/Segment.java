package dev.millrace.executor.store;

import dev.millrace.executor.vector.ColumnData;

/** One column's values for a run of rows, in their stored form. It never changes. */
public sealed interface Segment extends ColumnData permits LongSegment, CodeSegment, PlainSegment {
    /** The heap that it takes. */
    long bytes();
}
