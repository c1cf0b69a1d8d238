package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Text;
import dev.millrace.executor.vector.TextVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Collects the strings of one batch piece by piece: as {@link Text} while they are Latin-1, and from then on as objects. */
public final class TextBuilder {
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

    public TextBuilder(int count, VectorBuffer buffer) {
        this.buffer = buffer;
        this.count = count;
        this.starts = buffer.starts(count);
        this.bytes = buffer.characters(Text.PADDING);
        starts[0] = 0;
    }

    /** As {@link #appendFlipped} for all rows in one pass; null unless they are adjacent bytes that all allow it. */
    static @Nullable Vector flipped(Vector strings, char first, int count, VectorBuffer buffer) {
        if (!(strings instanceof TextVector source) || !source.hasAdjacentRows()) {
            return null;
        }
        Text text = source.text();
        int from = text.start(source.position(0));
        int length = text.start(source.position(count)) - from;
        byte[] flipped = buffer.characters(length + Text.PADDING);
        if (!Words.flipCase(text.bytes(), from, length, first, flipped, 0)) {
            return null;
        }
        int[] moved = buffer.starts(count);
        for (int row = 0; row <= count; row++) {
            moved[row] = text.start(source.position(row)) - from;
        }
        return new TextVector(new Text(flipped, moved, Nulls.of(source, count, buffer), count), null, buffer);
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

    /** Appends a text as {@link Words#flipCase} changes it; false, and nothing, if that does not apply. */
    boolean appendFlipped(TextCursor text, char first) {
        if (!text.hasBytes() || !hasRoom(text.length())) {
            return false;
        }
        boolean flipped = Words.flipCase(text.bytes(), text.start(), text.length(), first, bytes, size);
        size += flipped ? text.length() : 0;
        return flipped;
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
                : new TextVector(new Text(bytes, starts, nulls, count), null, buffer);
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
        stringBytes = ObjectVector.sizeOf("") * row + size;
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
        bytes = buffer.characters((int) (needed + needed / 2));
        return true;
    }
}
