package dev.millrace.executor.store;

import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Estimates how many distinct strings a column has, by counting those whose hash falls into a small part of its range. */
final class StringVariety {
    /** About so many of the rows are counted. */
    private static final int SAMPLED_ROWS = 8192;

    private static final int MULTIPLIER = 0x9E3779B9;

    /** One hash in two to the power of this is counted. */
    private final int sampledBits;

    private final long rows;
    private final Set<Integer> hashes = new HashSet<>();
    private long strings;
    private long sampledBytes;

    StringVariety(long rows) {
        this.rows = rows;
        sampledBits = Math.min(Integer.SIZE - 1, Long.SIZE - Long.numberOfLeadingZeros(rows / SAMPLED_ROWS));
    }

    /** May be called from any thread. */
    void add(Vector values, int count) {
        Map<Integer, String> sample = new HashMap<>();
        int present = 0;
        for (int row = 0; row < count; row++) {
            if (values.get(row) instanceof String string) {
                present++;
                if (Integer.numberOfLeadingZeros(string.hashCode() * MULTIPLIER) >= sampledBits) {
                    sample.put(string.hashCode(), string);
                }
            }
        }
        synchronized (this) {
            // A piece that has changed during the load is added twice.
            strings = Math.min(rows, strings + present);
            sample.forEach((hash, string) -> sampledBytes += hashes.add(hash) ? ObjectVector.sizeOf(string) : 0);
        }
    }

    synchronized long distinctValues() {
        return (long) hashes.size() << sampledBits;
    }

    /** Whether each string occurs twice on average, and a dictionary of them would take at most so much. */
    synchronized boolean suitsDictionary(long mostBytes) {
        return 2 * distinctValues() <= Math.min(strings, StringDictionary.MAX_CAPACITY)
                && StringDictionary.ENTRY_BYTES * distinctValues() + (sampledBytes << sampledBits) <= mostBytes;
    }
}
