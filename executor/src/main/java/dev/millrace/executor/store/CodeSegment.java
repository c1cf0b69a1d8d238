package dev.millrace.executor.store;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.Packed;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Values as narrow codes, numbering the entries of their column's dictionary. */
final class CodeSegment extends Segment {

    private final StringDictionary dictionary;
    private final NarrowArray codes;

    private CodeSegment(StringDictionary dictionary, NarrowArray codes) {
        this.dictionary = dictionary;
        this.codes = codes;
    }

    /** Nothing if the strings are too varied, or the dictionary is full. */
    static Optional<Segment> of(Vector strings, int count, int maxDistinct, StringDictionary dictionary) {
        return codes(strings, count, maxDistinct, dictionary).map(codes -> of(dictionary, codes));
    }

    /** The same from bytes. */
    static Optional<Segment> of(EncodedStrings strings, int count, int maxDistinct, StringDictionary dictionary) {
        long[] numbers = new long[count];
        return codes(strings.distinct(most(maxDistinct, dictionary), numbers), numbers, dictionary)
                .map(codes -> of(dictionary, codes));
    }

    private static Segment of(StringDictionary dictionary, long[] codes) {
        return new CodeSegment(dictionary, new NarrowArray(codes, codes.length, 0, largest(codes)));
    }

    @Override
    public long bytes() {
        return codes.bytes();
    }

    @Override
    public Vector slice(int from, int count, VectorBuffer buffer) {
        int[] slice = buffer.codes(count);
        codes.slice(from, count, slice);
        return new DictionaryVector(dictionary, slice);
    }

    @Override
    public Vector gather(int[] rows, int count, VectorBuffer buffer) {
        int[] gathered = buffer.codes(count);
        codes.gather(rows, count, gathered);
        return new DictionaryVector(dictionary, gathered);
    }

    @Override
    public Packed packed() {
        return new Packed(codes.array(), 0, 0, dictionary.size() - 1L, dictionary);
    }

    @Override
    @Nullable
    Segment spliced(Splices splices, Vector fresh) {
        return codes(fresh, splices.freshRows(), splices.oldRows() / 2 + 1, dictionary)
                .filter(added -> codes.canHold(largest(added)))
                .map(added -> new CodeSegment(dictionary, codes.spliced(splices, added, 0)))
                .orElse(null);
    }

    private static long largest(long[] codes) {
        return LongLoops.bounds(codes, null, codes.length)[1];
    }

    private static Optional<long[]> codes(Vector strings, int count, int maxDistinct, StringDictionary dictionary) {
        long[] numbers = new long[count];
        return codes(distinct(strings, most(maxDistinct, dictionary), numbers), numbers, dictionary);
    }

    private static int most(int maxDistinct, StringDictionary dictionary) {
        return dictionary.takesAnyVariety() ? Integer.MAX_VALUE : maxDistinct;
    }

    /** Turns places in a list of distinct values into the dictionary's codes. */
    private static Optional<long[]> codes(
            @Nullable List<Object> distinct, long[] numbers, StringDictionary dictionary) {
        int[] shared = distinct == null ? null : dictionary.addAll(distinct);
        if (shared == null) {
            return Optional.empty();
        }
        for (int row = 0; row < numbers.length; row++) {
            numbers[row] = numbers[row] == 0 ? 0 : shared[(int) numbers[row] - 1];
        }
        return Optional.of(numbers);
    }

    /** As {@link EncodedStrings#distinct}, for objects. */
    private static @Nullable List<Object> distinct(Vector values, int most, long[] numbers) {
        Map<Object, Integer> known = new HashMap<>();
        List<Object> distinct = new ArrayList<>();
        for (int row = 0; row < numbers.length; row++) {
            Object value = values.get(row);
            if (value != null) {
                Integer number = known.get(value);
                if (number == null) {
                    if (distinct.size() == most) {
                        return null;
                    }
                    distinct.add(value);
                    number = distinct.size();
                    known.put(value, number);
                }
                numbers[row] = number;
            }
        }
        return distinct;
    }
}
