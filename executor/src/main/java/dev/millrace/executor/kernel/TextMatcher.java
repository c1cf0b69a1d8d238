package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.Selection;
import dev.millrace.executor.vector.Text;
import dev.millrace.planner.expression.Lists;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Matches the pieces of a LIKE pattern against {@link Text}, looking at eight bytes at a time. */
public final class TextMatcher {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private final byte[] prefix;
    private final byte[][] middle;
    private final byte[] suffix;

    /** @param pieces all of Latin-1: what stands before, between and after the pattern's {@code %} signs */
    TextMatcher(List<String> pieces) {
        List<byte[]> encoded = Lists.map(pieces, piece -> piece.getBytes(StandardCharsets.ISO_8859_1));
        prefix = encoded.get(0);
        middle = encoded.subList(1, encoded.size() - 1).stream()
                .filter(piece -> piece.length > 0)
                .toArray(byte[][]::new);
        suffix = encoded.get(encoded.size() - 1);
    }

    /** Selects, as {@link LongLoops} does, the rows that are not NULL and match, or that do not match. */
    public int select(Text text, Selection selection, int count, boolean wanted, int[] rows) {
        int[] listed = selection.rows();
        byte[] bytes = text.bytes();
        // Among adjacent rows, one search for the first piece passes over all those that lack it.
        int end = listed == null && middle.length > 0 ? text.start(selection.offset() + count) : 0;
        int nextCandidate = -1;
        int kept = 0;
        for (int index = 0; index < count; index++) {
            int row = listed == null ? selection.offset() + index : listed[index];
            int from = text.start(row);
            int to = text.start(row + 1);
            if (end > 0 && nextCandidate < from) {
                nextCandidate = indexOf(middle[0], bytes, from, end);
            }
            boolean matches = nextCandidate < to && matches(bytes, from, to);
            rows[kept] = index;
            kept += matches == wanted && !text.isNull(row) ? 1 : 0;
        }
        return kept;
    }

    private boolean matches(byte[] bytes, int from, int to) {
        int position = from + prefix.length;
        int end = to - suffix.length;
        if (position > end || !standsAt(prefix, bytes, from) || !standsAt(suffix, bytes, end)) {
            return false;
        }
        for (byte[] piece : middle) {
            int found = indexOf(piece, bytes, position, end);
            if (found == Integer.MAX_VALUE) {
                return false;
            }
            position = found + piece.length;
        }
        return true;
    }

    /** The largest int if the piece is not there. Only places with the right first and last byte are looked at. */
    private static int indexOf(byte[] piece, byte[] bytes, int from, int to) {
        int lastStart = to - piece.length;
        long firstBytes = (piece[0] & 0xFFL) * LOW_BITS;
        long lastBytes = (piece[piece.length - 1] & 0xFFL) * LOW_BITS;
        for (int position = from; position <= lastStart; position += Long.BYTES) {
            long differences = ((long) WORDS.get(bytes, position) ^ firstBytes)
                    | ((long) WORDS.get(bytes, position + piece.length - 1) ^ lastBytes);
            // The high bit of each byte that is zero, and perhaps of some after it.
            for (long zeros = (differences - LOW_BITS) & ~differences & HIGH_BITS; zeros != 0; zeros &= zeros - 1) {
                int start = position + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
                if (start <= lastStart && standsAt(piece, bytes, start)) {
                    return start;
                }
            }
        }
        return Integer.MAX_VALUE;
    }

    private static boolean standsAt(byte[] piece, byte[] bytes, int start) {
        for (int index = 0; index < piece.length; index++) {
            if (bytes[start + index] != piece[index]) {
                return false;
            }
        }
        return true;
    }
}
