package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Text;
import dev.millrace.executor.vector.TextVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects the strings of one batch piece by piece: as {@link Text} while they are Latin-1, and from then on as objects. */
public final class TextBuilder {
    private static final int FIRST_BYTES_PER_ROW = 16;
    /** Copying by words beats a call of {@code arraycopy} up to here. */
    private static final int FEW_BYTES = 48;
    /** A longer part of a string costs more to turn into bytes and back than to leave as it is. */
    private static final int FEW_CHARACTERS = 64;

    private static final int MOST_BYTES = 1 << 24;

    private final VectorBuffer buffer;
    private final int count;
    private final int[] starts;
    private byte[] bytes;
    private boolean @Nullable [] nulls;
    private int size;
    private int row;

    private @Nullable Object @Nullable [] strings;
    private long stringBytes;
    /** The current row, once there are strings: its first piece, until a second makes the builder hold both. */
    private String firstPiece = "";

    private final StringBuilder pieces = new StringBuilder();

    /** The arrays are new for each batch, so that a vector may refer to them for as long as it likes. */
    public TextBuilder(int count, VectorBuffer buffer) {
        this.buffer = buffer;
        this.count = count;
        buffer.holdValues((long) (FIRST_BYTES_PER_ROW + Integer.BYTES + 1) * count);
        this.starts = new int[count + 1];
        this.bytes = new byte[FIRST_BYTES_PER_ROW * count + Text.PADDING];
    }

    public void append(TextCursor text) {
        append(text, 0, text.length());
    }

    /** The part of a range that lies within the text. */
    void append(TextCursor text, long from, long to) {
        int first = (int) Math.min(Math.max(from, 0), text.length());
        int length = (int) Math.min(Math.max(to, first), text.length()) - first;
        if (!text.hasBytes() || !hasRoom(length)) {
            append(text.toString(), first, first + length);
            return;
        }
        byte[] source = text.bytes();
        int start = text.start() + first;
        if (length > FEW_BYTES) {
            System.arraycopy(source, start, bytes, size, length);
        } else {
            for (int index = 0; index < length; index += Long.BYTES) {
                Words.set(bytes, size + index, Words.get(source, start + index));
            }
        }
        size += length;
    }

    void append(String text) {
        append(text, 0, text.length());
    }

    void repeat(char character, int times) {
        if (character > 0xFF || !hasRoom(times)) {
            appendPiece(String.valueOf(character).repeat(times));
            return;
        }
        for (int index = 0; index < times; index++) {
            bytes[size++] = (byte) character;
        }
    }

    /** Appends a text with the 26 letters from {@code first} on in their other case; false, and nothing, unless it is ASCII. */
    boolean appendFlipped(TextCursor text, char first) {
        if (!text.hasBytes() || !hasRoom(text.length())) {
            return false;
        }
        long allBits = 0;
        for (int index = 0; index < text.length(); index += Long.BYTES) {
            long word = Words.get(text.bytes(), text.start() + index);
            allBits |= word;
            Words.set(bytes, size + index, Words.flipCase(word, first));
        }
        boolean ascii = (allBits & Words.HIGH_BITS) == 0;
        size += ascii ? text.length() : 0;
        return ascii;
    }

    /** For a row to which nothing has been appended. */
    public void setNull() {
        nulls = nulls == null ? new boolean[count] : nulls;
        nulls[row] = true;
    }

    public void endRow() {
        if (strings != null && (nulls == null || !nulls[row])) {
            strings[row] = pieces.isEmpty() ? firstPiece : pieces.toString();
            stringBytes += ObjectVector.sizeOf(strings[row]);
            buffer.holdValues(stringBytes);
            firstPiece = "";
            pieces.setLength(0);
        }
        starts[++row] = size;
    }

    /** Once all rows have ended. */
    public Vector build() {
        return strings != null
                ? new ObjectVector(strings)
                : new TextVector(new Text(bytes, starts, nulls), null, buffer);
    }

    private void append(String text, int from, int to) {
        if (to - from <= FEW_CHARACTERS && hasRoom(to - from)) {
            int allBits = 0;
            for (int index = from; index < to; index++) {
                char character = text.charAt(index);
                allBits |= character;
                bytes[size + index - from] = (byte) character;
            }
            if (allBits <= 0xFF) {
                size += to - from;
                return;
            }
        }
        appendPiece(text.substring(from, to));
    }

    private void appendPiece(String piece) {
        if (strings == null) {
            switchToStrings();
        }
        if (pieces.isEmpty() && firstPiece.isEmpty()) {
            firstPiece = piece;
            return;
        }
        // The builder doubles as it grows, and its characters take two bytes each.
        buffer.holdValues(stringBytes + 4L * ((long) pieces.length() + firstPiece.length() + piece.length()));
        pieces.append(firstPiece).append(piece);
        firstPiece = "";
    }

    private void switchToStrings() {
        stringBytes = bytes.length + ObjectVector.sizeOf("") * row + size;
        buffer.holdValues(stringBytes);
        Text earlier = new Text(bytes, starts, nulls);
        strings = buffer.objects(count);
        for (int index = 0; index < row; index++) {
            strings[index] = earlier.get(index);
        }
        firstPiece = new String(bytes, starts[row], size - starts[row], StandardCharsets.ISO_8859_1);
        bytes = new byte[0];
    }

    /** Whether so many more characters can be kept as bytes. */
    private boolean hasRoom(int added) {
        return added <= bytes.length - Text.PADDING - size || grow(added);
    }

    private boolean grow(int added) {
        long needed = (long) size + added + Text.PADDING;
        if (strings != null || needed > MOST_BYTES) {
            return false;
        }
        long projected = Math.min(needed * count / (row + 1) * 9 / 8, 4 * needed);
        int capacity = (int) Math.max(projected, needed + needed / 2);
        buffer.holdValues((long) capacity + bytes.length + (Integer.BYTES + 1L) * count);
        bytes = Arrays.copyOf(bytes, capacity);
        return true;
    }
}
