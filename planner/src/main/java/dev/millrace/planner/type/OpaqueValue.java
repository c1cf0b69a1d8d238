package dev.millrace.planner.type;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** A value of kind {@link TypeKind#OPAQUE}. Its {@code toString} is an SQL literal. */
public interface OpaqueValue {
    /** Roughly the heap that it takes. */
    long bytes();

    /**
     * A {@link String}, {@link Long} or {@link java.math.BigInteger} that equals the key of another value of its type exactly
     * when H2 finds the two equal. Longs, and strings without surrogates, also have H2's order. Null unless the type
     * {@link SqlType#hasHashableValues}.
     */
    default @Nullable Object key() {
        return null;
    }

    /** For an interval of days or shorter units, another of its type. */
    default OpaqueValue intervalOf(long nanos) {
        throw new IllegalStateException("not an interval");
    }

    /** The heap that a function may need besides, to read the content of a large object. */
    default long readingBytes() {
        return 0;
    }

    /** What the function makes of the characters of a CLOB. */
    default @Nullable Object readText(TextFunction function) {
        throw new IllegalStateException("not a CLOB");
    }

    /** Reads as much of a text as it needs. */
    interface TextFunction {
        @Nullable
        Object apply(Reader text) throws IOException;
    }

    /** Turns values into bytes and back, on any thread. Only the instance that encoded a value can decode it. */
    interface Codec {
        byte[] encode(OpaqueValue value);

        OpaqueValue decode(byte[] bytes);
    }
}
