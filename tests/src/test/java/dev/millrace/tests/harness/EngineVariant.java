package dev.millrace.tests.harness;

import dev.millrace.driver.engine.Engine;
import dev.millrace.driver.engine.EngineOptions;
import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.memory.HeapGauge;
import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.store.ColumnStore;

/**
 * Ways to set the engine up. The tiny ones make a handful of rows cross batch, segment and thread boundaries. The parallel
 * ones run generated loops wherever they can, and the others kernels.
 */
public enum EngineVariant {
    DEFAULT(ColumnStore.SEGMENT_ROWS, ExecutionContext.DEFAULT_BATCH_SIZE, 2),
    TINY_SERIAL(4, 3, 1),
    TINY_PARALLEL(4, 3, 4),
    /** For tables of many thousand rows, where the tiny variants would be slow. */
    SMALL_PARALLEL(256, 50, 4);

    private final int segmentRows;
    private final int batchSize;
    private final int threads;

    EngineVariant(int segmentRows, int batchSize, int threads) {
        this.segmentRows = segmentRows;
        this.batchSize = batchSize;
        this.threads = threads;
    }

    /** With a run for each thread, as a helper would seldom come in time for a small table. */
    public EngineOptions options() {
        EngineOptions sizes = EngineOptions.ofSizes(segmentRows, batchSize);
        return isParallel() ? sizes.with(LoopCache.forAllShapes()).with(new EagerSplitter()) : sizes;
    }

    /** An engine with an empty store and a budget of its own. It reuses no result, so every execution is a test. */
    public Engine newEngine() {
        return newEngine(options().withoutResultReuse());
    }

    /** The same with other options. */
    public static Engine newEngine(EngineOptions options) {
        return new Engine(
                new MemoryBudget(Runtime.getRuntime().maxMemory() / 4, HeapGauge::freeAfterLastCollection), options);
    }

    public boolean isParallel() {
        return threads > DEFAULT.threads;
    }

    public int threads() {
        return threads;
    }
}
