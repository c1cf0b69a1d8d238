package dev.millrace.executor.store;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Encoded values as narrow distances from their minimum. The minimum and maximum let scans skip the segment. */
public final class LongSegment implements Segment {
    private final LongCodec codec;
    private final NarrowArray distances;
    private final boolean @Nullable [] nulls;
    private final long min;
    private final long max;

    /** @param vector one whose values all have its codec's scale */
    LongSegment(LongVector vector, int count) {
        long[] bounds = LongLoops.bounds(vector.values(), vector.nulls(), count);
        codec = vector.codec();
        min = bounds[0];
        max = bounds[1];
        distances = new NarrowArray(vector.values(), count, min, max - min);
        nulls = vector.nulls() == null ? null : Arrays.copyOf(vector.nulls(), count);
    }

    public LongCodec codec() {
        return codec;
    }

    public long min() {
        return min;
    }

    public long max() {
        return max;
    }

    public boolean mayHaveNulls() {
        return nulls != null;
    }

    @Override
    public long bytes() {
        return distances.bytes() + (nulls == null ? 0 : nulls.length);
    }

    @Override
    public Vector slice(int from, int count, VectorBuffer buffer) {
        long[] values = buffer.longs(count);
        distances.slice(from, count, min, values);
        return new LongVector(codec, values, buffer.sliceNulls(nulls, from, count), null, min, max);
    }

    @Override
    public Vector gather(int[] rows, int count, VectorBuffer buffer) {
        long[] values = buffer.longs(count);
        distances.gather(rows, count, min, values);
        return new LongVector(codec, values, buffer.gatherNulls(nulls, rows, count), null, min, max);
    }
}
