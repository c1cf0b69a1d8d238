package dev.millrace.executor.operator;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Chunks;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.planner.plan.LimitNode;
import java.util.ArrayList;
import java.util.List;

/** Keeps the rows, up to a limit; having them, it stops its pipelines. */
public final class CollectSink implements Sink<CollectSink.Run> {
    private final int width;
    private final long limit;
    private final Reservation memory;
    private final List<RowSetBuilder> runs = new ArrayList<>();
    private long size;

    /** The rows of one run. */
    public final class Run implements Operator {
        private final RowSetBuilder rows = new RowSetBuilder(width, memory);
        private final long room = limit - size;

        @Override
        public boolean push(Batch batch) {
            rows.append(batch, (int) Math.min(batch.size(), room - rows.size()));
            return rows.size() < room;
        }
    }

    public CollectSink(int width, long limit, Reservation memory) {
        this.width = width;
        this.limit = limit;
        this.memory = memory;
    }

    @Override
    public Run openRun() {
        return new Run();
    }

    @Override
    public void accept(Run run) {
        if (run.rows.size() > 0) {
            runs.add(run.rows);
            size += run.rows.size();
        }
    }

    @Override
    public boolean stopsEarly() {
        return limit != LimitNode.ALL;
    }

    @Override
    public boolean isSatisfied() {
        return size >= limit;
    }

    /** All rows in one builder. The last run may have taken them past the limit. */
    public RowSetBuilder finish(Chunks chunks) {
        RowSetBuilder all = runs.isEmpty() ? new RowSetBuilder(width, memory) : runs.get(0);
        if (runs.size() > 1) {
            all.absorb(runs.subList(1, runs.size()), chunks);
        }
        runs.clear();
        return all;
    }
}
