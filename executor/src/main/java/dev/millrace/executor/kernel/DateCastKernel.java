package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * Casts among dates, times and timestamps.
 *
 * @param unit the nanoseconds to which the result is rounded
 * @param zone the session's, if the source has a zone and the result has none
 */
record DateCastKernel(LongCodec codec, long unit, @Nullable ZoneTransitions zone) implements Kernel {
    private static final int NANO_DIGITS = 9;

    static @Nullable Kernel of(CallSite site) {
        TypeKind from = site.kind(0);
        TypeKind to = site.resultKind();
        if (from != to
                && (from == TypeKind.TIME
                        || to == TypeKind.TIMESTAMP_TZ
                        || (from == TypeKind.DATE && to == TypeKind.TIME))) {
            return null;
        }
        SqlType type = site.call().type();
        boolean rounds = site.call().is(Operation.CAST) && to != TypeKind.DATE;
        return new DateCastKernel(
                requireNonNull(LongCodec.of(type)),
                rounds ? LongCodec.powerOfTen(NANO_DIGITS - type.scale()) : 1,
                from == TypeKind.TIMESTAMP_TZ && from != to
                        ? new ZoneTransitions(site.host().timeZone())
                        : null);
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        long[] nanos = buffer.longs(count);
        if (!(arguments[0] instanceof LongVector source) || !LocalNanos.read(source, count, nanos)) {
            return null;
        }
        if (zone != null) {
            zone.cover(source);
            for (int row = 0; row < count; row++) {
                nanos[row] = zone.toLocal(source.values()[row]);
            }
        }
        for (int row = 0; codec == LongCodec.TIME && row < count; row++) {
            // A time is never rounded up to the next day.
            nanos[row] = Math.min(Math.floorMod(nanos[row], LongCodec.NANOS_PER_DAY), LongCodec.NANOS_PER_DAY - unit);
        }
        for (int row = 0; unit > 1 && row < count; row++) {
            nanos[row] = Math.floorDiv(nanos[row] + unit / 2, unit) * unit;
        }
        return LocalNanos.toVector(nanos, codec, source.nulls(), zone == null ? source.scales() : null, count);
    }
}
