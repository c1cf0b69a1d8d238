package dev.millrace.executor.hash;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.type.SqlType;
import java.util.List;
import java.util.Optional;

/** Keys of dictionary codes and numbers from narrow ranges, which a bitmap tells apart without any hashing. */
final class DenseKeys {
    private static final int BITS_PER_ROW = 64;
    private static final int CHUNK = 2048;

    private DenseKeys() {}

    /** True on the first row of each key; nothing if the keys are not dense. */
    static Optional<Vector> markFirstRows(RowSet keys, List<SqlType> types, Reservation memory, CancelToken token) {
        long[] ranges = new long[keys.width()];
        double bits = 1;
        for (int key = 0; key < ranges.length; key++) {
            ranges[key] = range(keys.column(key), types.get(key));
            bits *= ranges[key];
        }
        if (bits == 0 || bits > (double) BITS_PER_ROW * keys.size()) {
            return Optional.empty();
        }
        long[] markers = memory.longs(keys.size());
        try (Reservation scratch = memory.part()) {
            long[] seen = scratch.longs((int) (bits / Long.SIZE) + 1);
            for (long start = 0; start < keys.size(); start += CHUNK) {
                token.check();
                int from = (int) start;
                int to = (int) Math.min(keys.size(), start + CHUNK);
                for (int key = 0; key < ranges.length; key++) {
                    addDigit(keys.column(key), ranges[key], from, to, markers);
                }
                for (int row = from; row < to; row++) {
                    long bit = markers[row];
                    int word = (int) (bit >>> 6);
                    markers[row] = ~seen[word] >>> bit & 1;
                    seen[word] |= 1L << bit;
                }
            }
        }
        return Optional.of(LongVector.booleans(markers, null));
    }

    /** How many digits the values and NULL need; 0 if they have none. */
    private static long range(Vector column, SqlType type) {
        if (column instanceof DictionaryVector coded) {
            return coded.dictionary().hasDistinctValues(type.kind())
                    ? coded.dictionary().size()
                    : 0;
        }
        return column instanceof LongVector longs
                        && longs.min() <= longs.max()
                        && (double) longs.max() - longs.min() < LongCodec.SAFE_MAGNITUDE
                ? longs.max() - longs.min() + 2
                : 0;
    }

    private static void addDigit(Vector column, long range, int from, int to, long[] numbers) {
        if (column instanceof LongVector longs) {
            for (int row = from; row < to; row++) {
                numbers[row] = numbers[row] * range + (longs.isNull(row) ? 0 : longs.values()[row] - longs.min() + 1);
            }
            return;
        }
        int[] codes = ((DictionaryVector) column).codes();
        for (int row = from; row < to; row++) {
            numbers[row] = numbers[row] * range + codes[row];
        }
    }
}
