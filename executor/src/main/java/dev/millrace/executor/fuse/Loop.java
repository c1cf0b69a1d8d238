package dev.millrace.executor.fuse;

/** A generated loop over the rows of a batch. */
interface Loop {
    /** Returns how many rows it has selected. */
    int run(Object[] arrays, long[] constants, int count);
}
