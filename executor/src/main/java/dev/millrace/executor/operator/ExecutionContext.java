package dev.millrace.executor.operator;

import dev.millrace.executor.evaluate.EvaluationContext;
import dev.millrace.executor.evaluate.SharedValues;
import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Chunks;
import dev.millrace.executor.task.Workers;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/**
 * What the operators of one execution share.
 *
 * @param batchSize the most rows in a batch
 */
public record ExecutionContext(
        Host host,
        Reservation memory,
        Workers workers,
        int batchSize,
        LoopCache loops,
        Profile profile,
        SharedValues shared) {
    /** A batch's vectors stay in the first-level cache, and per-batch work is small beside the loops. */
    public static final int DEFAULT_BATCH_SIZE = 2048;

    private static final int BATCHES_PER_CHUNK = 8;

    public ExecutionContext(
            Host host, Reservation memory, Workers workers, int batchSize, LoopCache loops, Profile profile) {
        this(host, memory, workers, batchSize, loops, profile, SharedValues.NONE);
    }

    public Chunks chunks() {
        return new Chunks(workers, BATCHES_PER_CHUNK * batchSize);
    }

    public CancelToken token() {
        return workers.token();
    }

    /** The position of each symbol in a layout. */
    public static int[] positions(List<Symbol> symbols, List<Symbol> layout) {
        return symbols.stream().mapToInt(layout::indexOf).toArray();
    }

    public ExecutionContext onOneThread() {
        return sized(1, batchSize);
    }

    /** With at most so many threads, and batches of that size. */
    public ExecutionContext sized(int threads, int rows) {
        return new ExecutionContext(host, memory, workers.atMost(threads), rows, loops, profile, shared);
    }

    /** For one thread's evaluators, which reserve from the given memory. */
    public EvaluationContext forEvaluators(Reservation scratch) {
        return new EvaluationContext(host, scratch, token(), workers.threads(), profile, shared);
    }

    public ExecutionContext with(Reservation other) {
        return new ExecutionContext(host, other, workers, batchSize, loops, profile, shared);
    }

    /** With evaluators that share values among threads, for as long as its memory is reserved. */
    public ExecutionContext sharingValues() {
        return new ExecutionContext(host, memory, workers, batchSize, loops, profile, new SharedValues(memory));
    }
}
