package dev.millrace.executor.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.planner.plan.LimitNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses from the first rows how to group them. Few groups are best found as the rows stream by ({@link AggregateSink}),
 * and many after collecting them ({@link CollectedAggregation}). A run does both until it can tell, because estimates of
 * distinct values are often far off. The groups and their order are the same either way.
 */
public final class AdaptiveAggregateSink implements Sink<AdaptiveAggregateSink.Run> {
    /** A table of so many batches' rows still fits in the cache. */
    private static final int TRIAL_BATCHES = 16;

    /** With more rows to a group in the trial, it streams. Clustered keys repeat early even if there are many. */
    private static final double ROWS_PER_GROUP = 1.7;

    private static final double ROWS_PER_GROUP_IF_EXPECTED = 4;

    /** Collecting takes memory for each row, not each group, so it may use only this share of what is free. */
    private static final int MEMORY_SHARE = 4;

    private final AggregateSink.Task task;
    private final AggregateSink streamed;
    private final double rowsPerGroup;
    private final ExecutionContext context;
    private final Reservation collectedMemory;
    private final long collectableBytes;
    private final CollectSink collected;
    private final List<Run> undecided = new ArrayList<>();

    /** Once set, it holds for all runs. */
    private volatile boolean streams;

    private volatile boolean passedTrial;

    /** One run's groups, or its rows, or during the trial both. */
    public final class Run implements Operator {
        private AggregateSink.@Nullable Run groups;
        private CollectSink.@Nullable Run rows = collected.openRun();
        private long seen;

        @Override
        public boolean push(Batch batch) {
            if (streams || rows == null) {
                return asGroups().push(batch);
            }
            if (!passedTrial) {
                groups = groups == null ? streamed.openRun() : groups;
                groups.push(batch);
                seen += batch.size();
                if (favoursStreaming(groups)) {
                    streams = true;
                    return true;
                }
                if (seen >= (long) TRIAL_BATCHES * context.batchSize()) {
                    passedTrial = true;
                }
            } else if (groups != null) {
                groups.release();
                groups = null;
            }
            rows.push(batch);
            if (collectedMemory.usedBytes() > collectableBytes) {
                streams = true;
            }
            return true;
        }

        private boolean favoursStreaming(AggregateSink.Run trial) {
            return 2 * seen >= context.batchSize() && (trial.needsNoHashing() || seen > rowsPerGroup * trial.count());
        }

        private AggregateSink.Run asGroups() {
            if (groups == null) {
                groups = streamed.openRun();
                if (rows != null) {
                    rows.replay(groups, context);
                }
            }
            if (rows != null) {
                rows.release();
                rows = null;
            }
            return groups;
        }
    }

    /** @param expectsManyGroups what the planner has estimated */
    public AdaptiveAggregateSink(AggregateSink.Task task, boolean expectsManyGroups, ExecutionContext context) {
        this.task = task;
        this.context = context;
        this.rowsPerGroup = expectsManyGroups ? ROWS_PER_GROUP_IF_EXPECTED : ROWS_PER_GROUP;
        this.streamed = new AggregateSink(task, LimitNode.ALL, context);
        this.collectedMemory = context.memory().part();
        this.collectableBytes = collectedMemory.available() / MEMORY_SHARE;
        this.collected = new CollectSink(task.layout().size(), LimitNode.ALL, context.with(collectedMemory));
        // Copying objects costs more than a wrong choice, and ANY_VALUE reads only one of each group.
        this.streams = task.keys().isEmpty() || !(expectsManyGroups || task.readsOnlyNumbers());
    }

    @Override
    public Run openRun() {
        return new Run();
    }

    @Override
    public void endRun(Run run) {
        if (streams) {
            run.asGroups();
        }
    }

    @Override
    public void accept(Run run) {
        undecided.add(run);
        if (streams) {
            streamAll();
        }
    }

    /** As {@link AggregateSink#finish}. */
    public Source finish(int[] columns) {
        try (collectedMemory) {
            if (streams || !passedTrial) {
                streamAll();
                return streamed.finish(columns);
            }
            for (Run run : undecided) {
                if (run.groups != null) {
                    run.groups.release();
                }
                collected.accept(requireNonNull(run.rows));
            }
            undecided.clear();
            RowSetBuilder rows = collected.finish();
            return CollectedAggregation.run(task, rows.build(), columns, context);
        }
    }

    private void streamAll() {
        undecided.forEach(run -> streamed.accept(run.asGroups()));
        undecided.clear();
    }
}
