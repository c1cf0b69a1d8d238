package dev.millrace.executor.vector;

/** One value for each row of a batch, of which the bounds are known before any is read. None is NULL, as in {@link Packed}. */
public interface BoundedValues {
    /** A {@link LongCodec} or a {@link StringDictionary}. */
    Object encoding();

    long min();

    long max();

    /** A bound on the absolute values. */
    default double magnitude() {
        return Math.max(Math.abs((double) min()), Math.abs((double) max()));
    }
}
