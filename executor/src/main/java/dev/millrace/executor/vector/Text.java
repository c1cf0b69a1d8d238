package dev.millrace.executor.vector;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Latin-1 strings, one after another in one array, where they can be searched without following a pointer for each. */
public final class Text {
    /** Bytes after the last string, so that a search may read a whole word anywhere. */
    public static final int PADDING = Long.BYTES;

    /** Longer strings stay objects: copying them for each query would cost more than searching bytes saves. */
    public static final int MAX_MEAN_LENGTH = 128;

    private final byte[] bytes;
    private final int[] starts;
    private final boolean @Nullable [] nulls;
    private final int size;

    /**
     * Takes the arrays over.
     *
     * @param starts where each string starts, and then where the last ends
     * @param nulls null if there are none; a NULL has no bytes
     */
    public Text(byte[] bytes, int[] starts, boolean @Nullable [] nulls) {
        this(bytes, starts, nulls, starts.length - 1);
    }

    /** The same for arrays with room to spare. */
    public Text(byte[] bytes, int[] starts, boolean @Nullable [] nulls, int size) {
        this.size = size;
        this.bytes = bytes;
        this.starts = starts;
        this.nulls = nulls;
    }

    /** Null if a character is beyond Latin-1, or the strings have more than so many characters together. */
    public static @Nullable Text of(Vector strings, int count, int maxBytes) {
        int[] starts = new int[count + 1];
        boolean[] nulls = null;
        for (int row = 0; row < count; row++) {
            int length = 0;
            if (strings.get(row) instanceof String string) {
                length = string.length();
            } else {
                nulls = nulls == null ? new boolean[count] : nulls;
                nulls[row] = true;
            }
            if (length > maxBytes - starts[row]) {
                return null;
            }
            starts[row + 1] = starts[row] + length;
        }
        byte[] bytes = new byte[starts[count] + PADDING];
        for (int row = 0; row < count; row++) {
            if (strings.get(row) instanceof String string && !copy(string, bytes, starts[row])) {
                return null;
            }
        }
        return new Text(bytes, starts, nulls);
    }

    /** The first values, with NULL in place of each that is long, or no Latin-1 string. */
    static Text ofThoseThatFit(@Nullable Object[] values, int count) {
        int[] starts = new int[count + 1];
        boolean[] nulls = new boolean[count];
        for (int row = 0; row < count; row++) {
            int length = values[row] instanceof String string && isLatin1(string) ? string.length() : -1;
            nulls[row] = length < 0 || length > 2 * MAX_MEAN_LENGTH || starts[row] > Integer.MAX_VALUE / 2;
            starts[row + 1] = starts[row] + (nulls[row] ? 0 : length);
        }
        byte[] bytes = new byte[starts[count] + PADDING];
        for (int row = 0; row < count; row++) {
            if (!nulls[row] && values[row] instanceof String string) {
                copy(string, bytes, starts[row]);
            }
        }
        return new Text(bytes, starts, nulls);
    }

    public int size() {
        return size;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** A string ends where the next starts. */
    public int start(int row) {
        return starts[row];
    }

    public boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    public boolean mayHaveNulls() {
        return nulls != null;
    }

    public @Nullable String get(int row) {
        return isNull(row)
                ? null
                : new String(bytes, starts[row], starts[row + 1] - starts[row], StandardCharsets.ISO_8859_1);
    }

    public int length(int row) {
        return starts[row + 1] - starts[row];
    }

    public long heapBytes() {
        return bytes.length + (long) Integer.BYTES * starts.length + (nulls == null ? 0 : nulls.length);
    }

    private static boolean isLatin1(String string) {
        int allBits = 0;
        for (int index = 0; index < string.length(); index++) {
            allBits |= string.charAt(index);
        }
        return allBits <= 0xFF;
    }

    private static boolean copy(String string, byte[] into, int start) {
        int allBits = 0;
        for (int index = 0; index < string.length(); index++) {
            char character = string.charAt(index);
            allBits |= character;
            into[start + index] = (byte) character;
        }
        return allBits <= 0xFF;
    }
}
