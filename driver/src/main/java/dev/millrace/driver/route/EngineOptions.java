package dev.millrace.driver.route;

import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.spill.SpillDisk;
import dev.millrace.executor.spill.TemporaryFiles;
import dev.millrace.executor.store.ColumnStore;
import dev.millrace.planner.cost.Distortion;

/** What tests vary about an engine, so that small tables reach the code that large ones do. */
public record EngineOptions(int segmentRows, int batchSize, Distortion distortion, SpillDisk disk, LoopCache loops) {
    public static EngineOptions defaults() {
        return ofSizes(ColumnStore.SEGMENT_ROWS, ExecutionContext.DEFAULT_BATCH_SIZE);
    }

    public static EngineOptions ofSizes(int segmentRows, int batchSize) {
        return new EngineOptions(
                segmentRows, batchSize, Distortion.NONE, TemporaryFiles.inDefaultDirectory(), LoopCache.forHotShapes());
    }

    public EngineOptions with(Distortion other) {
        return new EngineOptions(segmentRows, batchSize, other, disk, loops);
    }

    public EngineOptions with(SpillDisk other) {
        return new EngineOptions(segmentRows, batchSize, distortion, other, loops);
    }

    public EngineOptions with(LoopCache other) {
        return new EngineOptions(segmentRows, batchSize, distortion, disk, other);
    }
}
