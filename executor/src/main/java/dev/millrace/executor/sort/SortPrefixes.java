package dev.millrace.executor.sort;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row a long that orders it as its leading keys do. Numbers from narrow ranges and dictionary strings take only a
 * few bits each, so most sorts never have to look at the rows again.
 */
final class SortPrefixes {
    private static final int BITS = Long.SIZE - 1;

    private final SortColumn[] keys;
    private final Vector[] vectors;
    private final List<Field> fields = new ArrayList<>();

    /**
     * The bits of one key.
     *
     * @param rank numbers the values that are not NULL from 0 to {@code largest}
     */
    private record Field(SortColumn key, Vector values, IntToLongFunction rank, long largest) {
        int bits() {
            return Long.SIZE - Long.numberOfLeadingZeros(largest + 1);
        }

        long of(int row) {
            if (values.isNull(row)) {
                return key.nullsFirst() ? 0 : largest + 1;
            }
            return (key.descending() ? largest - rank.applyAsLong(row) : rank.applyAsLong(row))
                    + (key.nullsFirst() ? 1 : 0);
        }
    }

    SortPrefixes(SortColumn[] keys, Vector[] vectors, int rows) {
        this.keys = keys;
        this.vectors = vectors;
        int used = 0;
        for (int key = 0; key < keys.length; key++) {
            Field field = field(keys[key], vectors[key], rows);
            if (field == null || used + field.bits() > BITS) {
                break;
            }
            used += field.bits();
            fields.add(field);
        }
    }

    /** So many of the first keys are equal in rows with equal prefixes. */
    int decidedKeys() {
        return fields.size();
    }

    void write(int from, int to, long[] prefixes) {
        for (int row = from; fields.isEmpty() && keys.length > 0 && row < to; row++) {
            prefixes[row] = keys[0].prefix(vectors[0], row);
        }
        for (Field field : fields) {
            int bits = field.bits();
            for (int row = from; row < to; row++) {
                prefixes[row] = (prefixes[row] << bits) | field.of(row);
            }
        }
    }

    private static @Nullable Field field(SortColumn key, Vector vector, int rows) {
        if (vector instanceof LongVector numbers) {
            long span = numbers.max() - numbers.min();
            return span < 0 || span >= 1L << (BITS - 1) || numbers.min() > numbers.max()
                    ? null
                    : new Field(key, vector, row -> numbers.values()[row] - numbers.min(), span);
        }
        if (vector instanceof DictionaryVector strings && strings.dictionary().size() <= rows) {
            int[] ranks = ranks(strings.dictionary(), key.order());
            return new Field(key, vector, row -> ranks[strings.codes()[row]], ranks.length);
        }
        return null;
    }

    /** By code. Entries that the order finds equal, as CHAR's does with other padding, share a rank. */
    private static int[] ranks(StringDictionary dictionary, Comparator<Object> order) {
        int[] ranks = new int[dictionary.size()];
        @Nullable String[] entries = dictionary.entries();
        Comparator<Integer> byEntry = Comparator.comparing(code -> requireNonNull(entries[code]), order);
        List<Integer> codes =
                IntStream.range(1, ranks.length).boxed().sorted(byEntry).toList();
        for (int index = 1; index < codes.size(); index++) {
            int previous = codes.get(index - 1);
            ranks[codes.get(index)] = ranks[previous] + (byEntry.compare(previous, codes.get(index)) == 0 ? 0 : 1);
        }
        return ranks;
    }
}
