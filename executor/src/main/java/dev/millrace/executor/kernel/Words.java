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

    /** Copies a run with the letters of the case of {@code first}, which is A or a, in the other; false if one has no simple partner. */
    static boolean flipCase(byte[] source, int start, int length, char first, byte[] into, int at) {
        long toFirst = (0x80 - first) * LOW_BITS;
        long pastLast = (0x80 - first - 26) * LOW_BITS;
        for (int index = 0; index < length; index += Long.BYTES) {
            long word = get(source, start + index);
            if ((word & HIGH_BITS) == 0) {
                set(into, at + index, word ^ (((word + toFirst) & ~(word + pastLast) & HIGH_BITS) >>> 2));
            } else if (!flipLatin(
                    source, start + index, Math.min(Long.BYTES, length - index), first, into, at + index)) {
                return false;
            }
        }
        return true;
    }

    /** Latin-1 repeats the layout of the ASCII letters 128 places up, with a sign of arithmetic among them. */
    private static boolean flipLatin(byte[] source, int start, int length, char first, byte[] into, int at) {
        for (int index = 0; index < length; index++) {
            int character = source[start + index] & 0xFF;
            if (character == '\u00b5' || (first == 'a' && (character == '\u00df' || character == '\u00ff'))) {
                return false;
            }
            int place = (character & 0x7F) - first;
            boolean flips = character < 0x80 ? place >= 0 && place < 26 : place >= -1 && place < 30 && place != 22;
            into[at + index] = (byte) (flips ? character ^ 0x20 : character);
        }
        return true;
    }

    /** The first bytes of a run as a number, which is no larger than that of any run after it in order. */
    static long prefix(byte[] bytes, int start, int length) {
        int halfBits = Math.min(length, Long.BYTES) * Byte.SIZE / 2;
        return (Long.reverseBytes(get(bytes, start)) & ~((-1L >>> halfBits) >>> halfBits)) ^ Long.MIN_VALUE;
    }

    /** The eight decimal digits of a number. Its halves, quarters and eighths are divided side by side. */
    static long digits(int number) {
        long halves = (number / 10_000) | ((long) (number % 10_000) << Integer.SIZE);
        long hundreds = ((halves * 10_486) >>> 20) & 0x7F_0000_007FL;
        long quarters = hundreds | ((halves - 100 * hundreds) << Short.SIZE);
        long tens = ((quarters * 103) >>> 10) & 0x000F_000F_000F_000FL;
        return (tens | ((quarters - 10 * tens) << Byte.SIZE)) + '0' * LOW_BITS;
    }

    /** The eight hexadecimal digits of a number, in lower case. */
    static long hexDigits(int number) {
        long spread = Integer.toUnsignedLong(number);
        spread = (spread | (spread << Short.SIZE)) & 0x0000_FFFF_0000_FFFFL;
        spread = (spread | (spread << Byte.SIZE)) & 0x00FF_00FF_00FF_00FFL;
        spread = (spread | (spread << 4)) & (15 * LOW_BITS);
        long letters = ((spread + 6 * LOW_BITS) >>> 4) & LOW_BITS;
        return Long.reverseBytes(spread + '0' * LOW_BITS + letters * ('a' - '0' - 10));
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
