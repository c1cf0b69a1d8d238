package dev.millrace.planner.type;

/** A value of kind {@link TypeKind#OPAQUE}. Its {@code toString} is an SQL literal. */
public interface OpaqueValue {
    /** Roughly the heap that it takes. */
    long bytes();

    /** Turns values into bytes and back, on any thread. Only the instance that encoded a value can decode it. */
    interface Codec {
        byte[] encode(OpaqueValue value);

        OpaqueValue decode(byte[] bytes);
    }
}
