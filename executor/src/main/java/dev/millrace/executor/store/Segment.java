package dev.millrace.executor.store;

import dev.millrace.executor.vector.ColumnData;
import dev.millrace.executor.vector.Vector;
import org.jspecify.annotations.Nullable;

/** One column's values for a run of rows, in their stored form. It never changes. */
public abstract sealed class Segment implements ColumnData
        permits LongSegment, WideSegment, CodeSegment, TextSegment, PlainSegment, EncodedStrings {
    /** The heap that it takes. */
    public abstract long bytes();

    /**
     * A copy with some rows replaced, made without decoding the others. This is what keeps a refresh after scattered
     * writes cheap. Null if the fresh values do not fit this form; the segment is then encoded anew.
     */
    abstract @Nullable Segment spliced(Splices splices, Vector fresh);
}
