package dev.millrace.executor.pipeline;

import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.ObservedRows;

/**
 * Says when a build side is far enough from its estimate to give the plan up. Only counts decide, so the outcome depends
 * on neither threads nor time.
 *
 * @param hashedRows fewer rows are joined in less time than planning takes
 * @param lookedUpRows the same for rows whose keys are looked up in H2
 */
record Checkpoints(long hashedRows, long lookedUpRows) {
    static final Checkpoints NONE = new Checkpoints(LimitNode.ALL, LimitNode.ALL);

    private static final double TOLERATED_FACTOR = 20;
    private static final int HASHED_BATCHES = 128;
    private static final int LOOKED_UP_BATCHES = 1;

    /** A build side that was cut off is taken to be so many times as large. */
    private static final double UNSEEN_FACTOR = 4;

    static Checkpoints forBatchesOf(int rows) {
        return new Checkpoints((long) HASHED_BATCHES * rows, (long) LOOKED_UP_BATCHES * rows);
    }

    /** The number of rows at which collecting the build side may stop. */
    long limit(JoinNode join) {
        return threshold(join, hashedRows);
    }

    /** @throws MisestimateException if the join should not go on with so many build rows */
    void check(JoinNode join, int rows) {
        if (rows >= limit(join)) {
            throw new MisestimateException(ObservedRows.of(join.build(), UNSEEN_FACTOR * (double) limit(join)));
        }
        if (join.looksUp() && rows >= threshold(join, lookedUpRows)) {
            throw new MisestimateException(ObservedRows.of(join.build(), rows));
        }
    }

    private static long threshold(JoinNode join, long least) {
        return Math.max(least, (long) (TOLERATED_FACTOR * join.method().expectedBuildRows()));
    }
}
