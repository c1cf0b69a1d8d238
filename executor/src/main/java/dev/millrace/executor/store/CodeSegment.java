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
        return codes(strings, count, maxDistinct, dictionary)
                .map(codes -> new CodeSegment(dictionary, new NarrowArray(codes, count, 0, largest(codes))));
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
        Map<Object, Integer> localCodes = new HashMap<>();
        List<Object> distinct = new ArrayList<>();
        long[] codes = new long[count];
        for (int row = 0; row < count; row++) {
            Object value = strings.get(row);
            if (value != null) {
                Integer code = localCodes.get(value);
                if (code == null) {
                    if (distinct.size() == maxDistinct && !dictionary.takesAnyVariety()) {
                        return Optional.empty();
                    }
                    distinct.add(value);
                    code = distinct.size();
                    localCodes.put(value, code);
                }
                codes[row] = code;
            }
        }
        int[] shared = dictionary.addAll(distinct);
        if (shared == null) {
            return Optional.empty();
        }
        for (int row = 0; row < count; row++) {
            codes[row] = codes[row] == 0 ? 0 : shared[(int) codes[row] - 1];
        }
        return Optional.of(codes);
    }
}
