package dev.millrace.driver.engine;

import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.spill.SpillDisk;
import dev.millrace.executor.spill.TemporaryFiles;
import dev.millrace.executor.store.ColumnStore;
import dev.millrace.executor.task.RunSplitter;
import dev.millrace.planner.cost.Distortion;

/** What tests vary about an engine, so that small tables reach the code that large ones do. */
public record EngineOptions(
        int segmentRows,
        int batchSize,
        Distortion distortion,
        SpillDisk disk,
        LoopCache loops,
        RunSplitter splitter,
        boolean reusesResults) {
    public static EngineOptions defaults() {
        return ofSizes(ColumnStore.SEGMENT_ROWS, ExecutionContext.DEFAULT_BATCH_SIZE);
    }

    public static EngineOptions ofSizes(int segmentRows, int batchSize) {
        return new EngineOptions(
                segmentRows,
                batchSize,
                Distortion.NONE,
                TemporaryFiles.inDefaultDirectory(),
                LoopCache.forHotShapes(),
                RunSplitter.ON_DEMAND,
                true);
    }

    public EngineOptions with(Distortion other) {
        return new EngineOptions(segmentRows, batchSize, other, disk, loops, splitter, reusesResults);
    }

    public EngineOptions with(SpillDisk other) {
        return new EngineOptions(segmentRows, batchSize, distortion, other, loops, splitter, reusesResults);
    }

    public EngineOptions with(LoopCache other) {
        return new EngineOptions(segmentRows, batchSize, distortion, disk, other, splitter, reusesResults);
    }

    public EngineOptions with(RunSplitter other) {
        return new EngineOptions(segmentRows, batchSize, distortion, disk, loops, other, reusesResults);
    }

    /** Unlike OPTIMIZE_REUSE_RESULTS, this leaves H2 its own results, without which it runs a subquery for each row. */
    public EngineOptions withoutResultReuse() {
        return new EngineOptions(segmentRows, batchSize, distortion, disk, loops, splitter, false);
    }
}
