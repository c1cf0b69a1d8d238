package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Text;
import dev.millrace.executor.vector.TextVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.WideVector;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The text of one row of a vector at a time: as Latin-1 bytes where the vector has them, and else as a string. Functions of
 * text are written once, against this class. A value of another type is read as H2 prints it.
 */
public final class TextCursor {
    private static final byte[] NO_BYTES = {};
    private static final int LONGEST_ENCODED_CONSTANT = 1024;

    private final @Nullable Vector source;
    private final @Nullable TextVector text;
    /** For a vector of codes, those of its entries that have bytes. */
    private @Nullable Text entries;

    private @Nullable ValuePrinter printer;
    private int row = -1;

    /** Padded as those of a {@link Text} are; empty if there is only the string. */
    private byte[] bytes = NO_BYTES;

    private int start;
    private int length;
    private @Nullable String string;

    public TextCursor(Vector source) {
        this.source = source;
        this.text = source instanceof TextVector encoded ? encoded : null;
        this.bytes = text == null ? NO_BYTES : text.text().bytes();
    }

    /** For one who is about to read so many rows, which may make it worth getting a dictionary's bytes. */
    TextCursor(Vector source, int count) {
        this(source);
        this.entries =
                source instanceof DictionaryVector coded ? coded.dictionary().textAfterReading(count) : null;
    }

    /** Stays on one text. */
    TextCursor(String constant) {
        this.source = null;
        this.text = null;
        this.string = constant;
        this.length = constant.length();
        Text encoded = Text.of(new ObjectVector(new Object[] {constant}), 1, LONGEST_ENCODED_CONSTANT);
        this.bytes = encoded == null ? NO_BYTES : encoded.bytes();
    }

    /** Strings lie all over the heap. A loop this short has the processor fetch many at once. The result means nothing. */
    static int prefetch(Vector strings, int count) {
        int lengths = 0;
        if (strings instanceof ObjectVector objects) {
            for (int row = 0; row < count; row++) {
                lengths += objects.get(row) instanceof String string ? string.length() : 0;
            }
        }
        return lengths;
    }

    /** The row must not be NULL. */
    public TextCursor at(int target) {
        if (text != null) {
            int position = text.position(target);
            start = text.text().start(position);
            length = text.text().start(position + 1) - start;
        } else if (source != null && target != row) {
            load(source, target);
        }
        row = target;
        return this;
    }

    public int length() {
        return length;
    }

    boolean hasBytes() {
        return bytes.length > 0;
    }

    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    char charAt(int index) {
        return hasBytes()
                ? (char) (bytes[start + index] & 0xFF)
                : requireNonNull(string).charAt(index);
    }

    /** As {@link String#indexOf(String, int)}. */
    int indexOf(TextCursor sought, int from) {
        if (!hasBytes() || !sought.hasBytes() || sought.length == 0) {
            return toString().indexOf(sought.toString(), from);
        }
        int first = start + Math.min(Math.max(from, 0), length);
        int found = Words.indexOf(sought.bytes, sought.start, sought.length, bytes, first, start + length);
        return found == Integer.MAX_VALUE ? -1 : found - start;
    }

    /** Whether a piece stands at an index that leaves room for it. */
    boolean hasAt(int index, TextCursor piece) {
        return (hasBytes() && piece.hasBytes())
                ? Words.compare(bytes, start + index, piece.bytes, piece.start, piece.length) == 0
                : toString().startsWith(piece.toString(), index);
    }

    /** As {@link String#compareTo}. */
    int compare(TextCursor other) {
        int common = Math.min(length, other.length);
        int sign = 0;
        if (hasBytes() && other.hasBytes()) {
            sign = Words.compare(bytes, start, other.bytes, other.start, common);
        } else if (!hasBytes() && !other.hasBytes()) {
            return toString().compareTo(other.toString());
        } else {
            for (int index = 0; sign == 0 && index < common; index++) {
                sign = charAt(index) - other.charAt(index);
            }
        }
        return sign != 0 ? sign : length - other.length;
    }

    @Override
    public String toString() {
        if (text != null) {
            return (String) requireNonNull(text.get(row));
        }
        return string != null ? string : new String(bytes, start, length, StandardCharsets.ISO_8859_1);
    }

    private void load(Vector values, int target) {
        int code = values instanceof DictionaryVector coded ? coded.codes()[target] : 0;
        if (entries != null && code < entries.size() && !entries.isNull(code)) {
            bytes = entries.bytes();
            start = entries.start(code);
            length = entries.length(code);
            string = null;
        } else if (values instanceof LongVector || values instanceof WideVector) {
            printer = printer == null ? new ValuePrinter() : printer;
            length = printer.print(values, target);
            bytes = printer.bytes();
        } else if (values.get(target) instanceof String value) {
            bytes = NO_BYTES;
            start = 0;
            string = value;
            length = value.length();
        } else {
            throw new Declined();
        }
    }
}
