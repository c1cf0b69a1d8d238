package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** DATE_TRUNC. */
record DateTruncation(DateField field) implements Kernel {
    static @Nullable Kernel of(CallSite site) {
        DateField field = site.field();
        if (field == null || (site.kind(0) == TypeKind.TIME && !field.isPartOfTime())) {
            return null;
        }
        if (field.isLeftToH2()) {
            return TimeBuckets.perDay();
        }
        return field.hasPeriods() && field != DateField.NANOSECOND && site.resultKind() == site.kind(0)
                ? new DateTruncation(field)
                : null;
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        long[] nanos = buffer.longs(count);
        // The year of a zoned value may start before the first nanosecond that a long holds.
        if (!(arguments[0] instanceof LongVector source)
                || !LocalNanos.read(source, count, nanos)
                || (source.scales() != null && source.min() < -9e18)) {
            return null;
        }
        field.truncate(nanos, count);
        return LocalNanos.toVector(nanos, source.codec(), source.nulls(), source.scales(), count);
    }
}
