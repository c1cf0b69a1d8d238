package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/** Computes one function for a batch. Its result is in the buffer, or shares the arguments' arrays. */
public interface Kernel {
    /** Null if the arguments are not in a form or range that it handles, or if any row would fail. */
    @Nullable
    Vector apply(Vector[] arguments, int count, VectorBuffer buffer);
}
