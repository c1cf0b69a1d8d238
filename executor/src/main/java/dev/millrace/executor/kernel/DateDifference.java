package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** DATEDIFF, which counts the boundaries of periods between two values. */
record DateDifference(DateField field) implements Kernel {
    static @Nullable Kernel of(CallSite site) {
        DateField field = site.field();
        boolean dated = site.allArguments(kind -> kind != TypeKind.TIME);
        if (field == null || !(dated || (field.isPartOfTime() && site.kind(0) == site.kind(1)))) {
            return null;
        }
        if (field.isLeftToH2()) {
            return TimeBuckets.perDay();
        }
        return new DateDifference(field == DateField.EPOCH ? DateField.SECOND : field);
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        long[] starts = buffer.lows(count);
        long[] ends = buffer.longs(count);
        if (!(arguments[0] instanceof LongVector from)
                || !(arguments[1] instanceof LongVector to)
                || !LocalNanos.read(from, count, starts)
                || !LocalNanos.read(to, count, ends)) {
            return null;
        }
        field.toPeriods(starts, count);
        field.toPeriods(ends, count);
        for (int row = 0; row < count; row++) {
            ends[row] -= starts[row];
        }
        return LongLoops.bounded(LongCodec.INTEGER, ends, buffer.eitherNull(from.nulls(), to.nulls(), count), count);
    }
}
