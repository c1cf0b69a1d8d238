package dev.millrace.executor.store;

import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/** Values as objects, for those that have no more compact form. */
final class PlainSegment extends Segment {
    private static final int REFERENCE_BYTES = 4;

    private final ObjectVector values;
    private final long bytes;
    private final boolean shared;

    /** @param shared whether H2 keeps the same objects alive, so that only the references count */
    PlainSegment(Vector vector, int count, boolean shared) {
        @Nullable Object[] copy = new Object[count];
        long total = (long) REFERENCE_BYTES * count;
        for (int row = 0; row < count; row++) {
            copy[row] = vector.get(row);
            total += shared ? 0 : ObjectVector.sizeOf(copy[row]);
        }
        values = new ObjectVector(copy, true);
        bytes = total;
        this.shared = shared;
    }

    private PlainSegment(ObjectVector values, long bytes, boolean shared) {
        this.values = values;
        this.bytes = bytes;
        this.shared = shared;
    }

    ObjectVector values() {
        return values;
    }

    @Override
    public long bytes() {
        return bytes;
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
    PlainSegment spliced(Splices splices, Vector fresh) {
        PlainSegment added = new PlainSegment(fresh, splices.freshRows(), shared);
        long total = bytes + added.bytes;
        for (int row : splices.replacedRows()) {
            total -= REFERENCE_BYTES + (shared ? 0 : ObjectVector.sizeOf(values.get(row)));
        }
        return new PlainSegment(
                new ObjectVector(splices.apply(Object[].class, values.values(), added.values.values()), true),
                total,
                shared);
    }
}
