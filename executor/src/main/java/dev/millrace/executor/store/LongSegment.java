package dev.millrace.executor.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Packed;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Encoded values as narrow distances from a lower bound. The bounds let scans skip the segment. They are exact when it is
 * loaded, and only widen as it is patched.
 */
public final class LongSegment extends Segment {
    private final LongCodec codec;
    private final NarrowArray distances;
    private final boolean @Nullable [] nulls;
    private final byte @Nullable [] scales;
    private final long min;
    private final long max;

    LongSegment(LongVector vector, int count) {
        long[] bounds = LongLoops.bounds(vector.values(), vector.nulls(), count);
        codec = vector.codec();
        min = bounds[0];
        max = bounds[1];
        distances = new NarrowArray(vector.values(), count, min, max - min);
        nulls = vector.nulls() == null ? null : Arrays.copyOf(vector.nulls(), count);
        scales = vector.scales() == null ? null : Arrays.copyOf(vector.scales(), count);
    }

    private LongSegment(
            LongCodec codec,
            NarrowArray distances,
            boolean @Nullable [] nulls,
            byte @Nullable [] scales,
            long min,
            long max) {
        this.scales = scales;
        this.codec = codec;
        this.distances = distances;
        this.nulls = nulls;
        this.min = min;
        this.max = max;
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
        return distances.bytes() + (nulls == null ? 0 : nulls.length) + (scales == null ? 0 : scales.length);
    }

    @Override
    public Vector slice(int from, int count, VectorBuffer buffer) {
        long[] values = buffer.longs(count);
        distances.slice(from, count, min, values);
        return new LongVector(
                codec,
                values,
                buffer.sliceNulls(nulls, from, count),
                buffer.sliceScales(scales, from, count),
                min,
                max);
    }

    @Override
    public Vector gather(int[] rows, int count, VectorBuffer buffer) {
        long[] values = buffer.longs(count);
        distances.gather(rows, count, min, values);
        return new LongVector(
                codec,
                values,
                buffer.gatherNulls(nulls, rows, count),
                buffer.gatherScales(scales, rows, count),
                min,
                max);
    }

    @Override
    public @Nullable Packed packed() {
        return nulls == null && scales == null ? new Packed(distances.array(), min, min, max, codec) : null;
    }

    /** How many values are smaller, if they ascend and none is NULL. */
    int rowsBelow(long value) {
        int low = 0;
        int high = distances.length();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (min + distances.get(middle) < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The same, with the value itself. */
    int rowsThrough(long value) {
        return value == Long.MAX_VALUE ? distances.length() : rowsBelow(value + 1);
    }

    @Override
    @Nullable
    Segment spliced(Splices splices, Vector fresh) {
        if (!(fresh instanceof LongVector added)
                || added.codec() != codec
                || (added.scales() == null) != (scales == null)) {
            return null;
        }
        long newMax = max;
        for (int row = 0; row < splices.freshRows(); row++) {
            if (!added.isNull(row)) {
                if (added.values()[row] < min) {
                    return null;
                }
                newMax = Math.max(newMax, added.values()[row]);
            }
        }
        if (!distances.canHold(newMax - min)) {
            return null;
        }
        return new LongSegment(
                codec,
                distances.spliced(splices, added.values(), min),
                splices.applyToNulls(nulls, added.nulls()),
                scales == null ? null : splices.apply(byte[].class, scales, requireNonNull(added.scales())),
                min,
                newMax);
    }
}
