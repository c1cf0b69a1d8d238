package dev.millrace.planner.type;

/** A value of kind {@link TypeKind#OPAQUE}. Its {@code toString} is an SQL literal. */
public interface OpaqueValue {
    /** Roughly the heap that it takes. */
    long bytes();
}
