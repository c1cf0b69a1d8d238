package dev.millrace.executor.kernel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes eight bytes of text at a time. The first is the lowest. */
public final class Words {
    static final long LOW_BITS = 0x0101_0101_0101_0101L;
    static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private static final VarHandle VIEW = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    public static long get(byte[] bytes, int position) {
        return (long) VIEW.get(bytes, position);
    }

    static void set(byte[] bytes, int position, long word) {
        VIEW.set(bytes, position, word);
    }

    /** Changes the case of the 26 letters from {@code first} on, among bytes that are all ASCII. */
    static long flipCase(long word, char first) {
        long fromFirst = word + (0x80 - first) * LOW_BITS;
        long pastLast = word + (0x80 - first - 26) * LOW_BITS;
        return word ^ ((fromFirst & ~pastLast & HIGH_BITS) >>> 2);
    }

    /**
     * Where a piece that is not empty first stands between two positions; the largest int if it does not. Only places with the
     * right first and last byte are looked at. The bytes must be padded as those of a {@link Text} are.
     */
    static int indexOf(byte[] piece, int start, int length, byte[] bytes, int from, int to) {
        int lastStart = to - length;
        long firstBytes = (piece[start] & 0xFFL) * LOW_BITS;
        long lastBytes = (piece[start + length - 1] & 0xFFL) * LOW_BITS;
        for (int position = from; position <= lastStart; position += Long.BYTES) {
            long differences = (get(bytes, position) ^ firstBytes) | (get(bytes, position + length - 1) ^ lastBytes);
            // The high bit of each byte that is zero, and perhaps of some after it.
            for (long zeros = (differences - LOW_BITS) & ~differences & HIGH_BITS; zeros != 0; zeros &= zeros - 1) {
                int found = position + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
                if (found <= lastStart && compare(piece, start, bytes, found, length) == 0) {
                    return found;
                }
            }
        }
        return Integer.MAX_VALUE;
    }

    /** The order of two runs of the same length, in padded arrays. */
    static int compare(byte[] left, int leftStart, byte[] right, int rightStart, int length) {
        for (int index = 0; index < length; index += Long.BYTES) {
            long first = get(left, leftStart + index);
            long second = get(right, rightStart + index);
            if (first != second) {
                int bit = Long.numberOfTrailingZeros(first ^ second) & -Byte.SIZE;
                return index + bit / Byte.SIZE < length
                        ? (int) ((first >>> bit) & 0xFF) - (int) ((second >>> bit) & 0xFF)
                        : 0;
            }
        }
        return 0;
    }
}
