package dev.millrace.driver.h2.storage;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Expands what H2 has compressed by LZF. It copies whole words where H2's own code copies bytes. The input is a series of
 * literal runs and of references back into the output, each after a control byte.
 */
final class Lzf {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int FIRST_REFERENCE = 32;
    private static final int LONG_REFERENCE = 7;
    private static final int SHORTEST_REFERENCE = 2;

    private Lzf() {}

    /** False unless the input fills exactly so many bytes, in a way that H2 accepts. Both arrays need a word to spare. */
    static boolean expand(byte[] in, int from, int to, byte[] out, int length) {
        int read = from;
        int written = 0;
        while (read < to) {
            int control = in[read++] & 0xFF;
            if (control < FIRST_REFERENCE) {
                copyWords(in, read, out, written, control + 1);
                read += control + 1;
                written += control + 1;
                continue;
            }
            int count = control >>> 5;
            if (count == LONG_REFERENCE) {
                count += in[read++] & 0xFF;
            }
            count += SHORTEST_REFERENCE;
            int distance = ((control & 0x1F) << Byte.SIZE) + (in[read++] & 0xFF) + 1;
            // H2 never ends with a reference.
            if (written + count >= length) {
                return false;
            }
            if (distance >= Long.BYTES) {
                copyWords(out, written - distance, out, written, count);
                written += count;
            } else {
                for (int end = written + count; written < end; written++) {
                    out[written] = out[written - distance];
                }
            }
        }
        return read == to && written == length;
    }

    private static void copyWords(byte[] source, int from, byte[] target, int to, int count) {
        // A loop that the JIT does not count is not unrolled, which would cost more than these few rounds.
        int copied = 0;
        do {
            WORDS.set(target, to + copied, (long) WORDS.get(source, from + copied));
            copied += Long.BYTES;
        } while (copied - count < 0);
    }
}
