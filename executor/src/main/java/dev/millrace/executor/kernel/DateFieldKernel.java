package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Operation;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** The year, month or day of a DATE or TIMESTAMP. */
final class DateFieldKernel implements Kernel {

    private final Operation field;

    DateFieldKernel(Operation field) {
        this.field = field;
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(arguments[0] instanceof LongVector source)
                || (source.codec() != LongCodec.DATE && source.codec() != LongCodec.TIMESTAMP)) {
            return null;
        }
        long[] result = buffer.longs(count);
        long[] dates = source.values();
        if (source.codec() == LongCodec.TIMESTAMP) {
            for (int row = 0; row < count; row++) {
                result[row] =
                        LongCodec.fromDate(LocalDate.ofEpochDay(Math.floorDiv(dates[row], LongCodec.NANOS_PER_DAY)));
            }
            dates = result;
        }
        int shift =
                field == Operation.YEAR ? LongCodec.YEAR_SHIFT : field == Operation.MONTH ? LongCodec.MONTH_SHIFT : 0;
        long mask = field == Operation.YEAR ? -1 : field == Operation.MONTH ? 15 : 31;
        for (int row = 0; row < count; row++) {
            result[row] = (dates[row] >> shift) & mask;
        }
        long[] bounds = LongLoops.bounds(result, source.nulls(), count);
        return new LongVector(LongCodec.INTEGER, result, source.nulls(), null, bounds[0], bounds[1]);
    }
}
