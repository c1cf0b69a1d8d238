package dev.millrace.executor.vector;

import dev.millrace.planner.type.TypeKind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The distinct strings of one stored column, numbered from 1; code 0 is NULL. It only grows, so all segments and all
 * versions of the column share it, and whatever was worked out for a code stays valid.
 */
public final class StringDictionary {
    /** Codes fit in two bytes. */
    public static final int MAX_SIZE = 1 << 16;

    private static final int MAP_ENTRY_BYTES = 64;

    private final Map<String, Integer> codes = new HashMap<>();
    private volatile @Nullable String[] entries = new String[16];
    private volatile int size = 1;
    private volatile long bytes;
    private volatile boolean hasPadding;
    private volatile boolean lengthsDiffer;

    /** The code of each string, adding those that are new; null if they might not all fit. */
    public synchronized int @Nullable [] addAll(List<String> strings) {
        if (size + strings.stream().filter(string -> !codes.containsKey(string)).count() > MAX_SIZE) {
            return null;
        }
        int next = size;
        long addedBytes = 0;
        @Nullable
        String[] table =
                entries.length >= next + strings.size() ? entries : Arrays.copyOf(entries, 2 * (next + strings.size()));
        int[] result = new int[strings.size()];
        for (int index = 0; index < result.length; index++) {
            String string = strings.get(index);
            Integer known = codes.putIfAbsent(string, next);
            result[index] = known == null ? next++ : known;
            if (known == null) {
                table[result[index]] = string;
                notePadding(string, table[1]);
                addedBytes += MAP_ENTRY_BYTES + ObjectVector.sizeOf(string);
            }
        }
        entries = table;
        size = next;
        bytes += addedBytes;
        return result;
    }

    /** Indexed by code; it covers every code that the caller has seen. */
    public @Nullable String[] entries() {
        return entries;
    }

    /** One more than the largest code. */
    public int size() {
        return size;
    }

    public long bytes() {
        return bytes;
    }

    /** Whether no two of the strings are equal as values of the kind. CHAR ignores their padding. */
    public boolean hasDistinctValues(TypeKind kind) {
        return kind != TypeKind.CHAR || !hasPadding || !lengthsDiffer;
    }

    private void notePadding(String added, @Nullable String first) {
        if (added.endsWith(" ")) {
            hasPadding = true;
        }
        if (first != null && added.length() != first.length()) {
            lengthsDiffer = true;
        }
    }
}
