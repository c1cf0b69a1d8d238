package dev.millrace.executor.join;

import dev.millrace.executor.vector.Batch;

/** Lists, for one thread, the pairs of a probe row and a build row that may match, in the order of the probe rows. */
public interface PairFinder {
    /** Begins on a batch. One of the next three methods then consumes its pairs. */
    void start(Batch probe);

    /** Writes the next pairs, as many as fit, and returns how many; 0 at the end. */
    int next(int[] probeRows, int[] buildRows);

    /** Writes the probe rows that have any pair. */
    int probeRowsWithPairs(int[] rows);

    /** Flags the build rows that are in any pair. */
    void markBuildRows(boolean[] matched);

    /** Drops the pairs of a probe row that are still to come. */
    void skip(int probeRow);

    boolean hasAtMostOnePairPerRow();
}
