package dev.millrace.executor.store;

import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.executor.vector.WideCodec;
import dev.millrace.executor.vector.WideVector;
import dev.millrace.planner.type.SqlType;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** UUIDs or long decimals, as two longs each. */
final class WideSegment extends Segment {
    private final WideVector values;

    private WideSegment(WideVector values) {
        this.values = values;
    }

    /** Nothing if the type or one of the values has no such form. */
    static Optional<Segment> of(SqlType type, Vector vector, int count) {
        return Optional.ofNullable(WideCodec.of(type))
                .map(codec -> WideVector.of(codec, vector, count, new VectorBuffer()))
                .map(wide -> new WideSegment(new WideVector(
                        wide.codec(),
                        Arrays.copyOf(wide.highs(), count),
                        Arrays.copyOf(wide.lows(), count),
                        wide.nulls() == null ? null : Arrays.copyOf(wide.nulls(), count))));
    }

    @Override
    public long bytes() {
        return values.bytes();
    }

    @Override
    public Vector slice(int from, int count, VectorBuffer buffer) {
        return values.slice(from, count, buffer);
    }

    @Override
    public Vector gather(int[] rows, int count, VectorBuffer buffer) {
        return values.gather(rows, count, buffer);
    }

    @Override
    @Nullable
    Segment spliced(Splices splices, Vector fresh) {
        WideVector added = WideVector.of(values.codec(), fresh, splices.freshRows(), new VectorBuffer());
        return added == null
                ? null
                : new WideSegment(new WideVector(
                        values.codec(),
                        splices.apply(long[].class, values.highs(), added.highs()),
                        splices.apply(long[].class, values.lows(), added.lows()),
                        splices.applyToNulls(values.nulls(), added.nulls())));
    }
}
