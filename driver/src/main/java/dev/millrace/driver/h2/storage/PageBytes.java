package dev.millrace.driver.h2.storage;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A position in the bytes of a page. Reading past the array's end throws, and the caller checks the page's own. */
final class PageBytes {
    /** Strings are tested in whole words, so an array should have so many bytes after its last value. */
    static final int PADDING = Long.BYTES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long HIGH_BITS = 0x8080808080808080L;

    private byte[] bytes = {};
    private int position;

    void reset(byte[] other, int start) {
        bytes = other;
        position = start;
    }

    byte[] array() {
        return bytes;
    }

    int position() {
        return position;
    }

    void moveTo(int other) {
        position = other;
    }

    void skip(int count) {
        position += requireLength(count);
    }

    /** Moves to just after that byte. */
    int tagAt(int start) {
        position = start + 1;
        return bytes[start] & 0xFF;
    }

    int unsignedByte() {
        return bytes[position++] & 0xFF;
    }

    /** A big-endian number of so many bytes, with its sign. */
    long fixed(int count) {
        long value = bytes[position++];
        for (int index = 1; index < count; index++) {
            value = (value << Byte.SIZE) | unsignedByte();
        }
        return value;
    }

    /** Seven bits to a byte, lowest first. An int has at most five such bytes, and a long ten. */
    long varLong() {
        long first = bytes[position++];
        return first >= 0 ? first : longerVarLong(first & 0x7F, Long.SIZE);
    }

    int varInt() {
        long first = bytes[position++];
        return (int) (first >= 0 ? first : longerVarLong(first & 0x7F, Integer.SIZE));
    }

    /** The same for a number whose end is known. The position stays. */
    long varLongUpTo(int end) {
        long value = 0;
        for (int index = end - 1; index >= position; index--) {
            value = (value << 7) | (bytes[index] & 0x7F);
        }
        return value;
    }

    /** The length counts UTF-16 units, of one to three bytes each. */
    void skipString(int length) {
        if (isAscii(requireLength(length))) {
            position += length;
            return;
        }
        for (int unit = 0; unit < length; unit++) {
            int first = bytes[position] & 0xFF;
            position += first < 0x80 ? 1 : first < 0xE0 ? 2 : 3;
        }
    }

    /** For H2's own code, after which the caller moves on to the buffer's position. */
    ByteBuffer rest() {
        return ByteBuffer.wrap(bytes).position(position);
    }

    private long longerVarLong(long low, int bits) {
        long value = low;
        for (int shift = 7; shift < bits; shift += 7) {
            long next = bytes[position++];
            value |= (next & 0x7F) << shift;
            if (next >= 0) {
                break;
            }
        }
        return value;
    }

    /** Whether the next so many bytes are. */
    boolean isAscii(int length) {
        int index = position;
        int left = length;
        long seen = 0;
        for (; left >= Long.BYTES; left -= Long.BYTES, index += Long.BYTES) {
            seen |= (long) WORDS.get(bytes, index);
        }
        seen |= (long) WORDS.get(bytes, index) & ((1L << (Byte.SIZE * left)) - 1);
        return (seen & HIGH_BITS) == 0;
    }

    private int requireLength(int length) {
        if (length < 0 || length > bytes.length - position) {
            throw new IndexOutOfBoundsException("a length beyond the page");
        }
        return length;
    }
}
