package dev.millrace.executor.spill;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.Operator;
import dev.millrace.executor.operator.Sink;
import dev.millrace.executor.vector.Batch;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.LimitNode;
import java.util.ArrayList;
import java.util.List;

/** Keeps the rows in a file, up to a limit; having them, it stops its pipelines. */
public final class SpoolSink implements Sink<SpoolSink.Run> {
    private final SpillFile file;
    private final List<Symbol> layout;
    private final long limit;
    private final Reservation memory;
    private final List<SpillFile.Block> blocks = new ArrayList<>();
    private long size;

    /** The rows of one run. */
    public final class Run implements Operator {
        private final SpoolWriter writer = new SpoolWriter(file, layout.size(), memory);
        private final long room = limit - size;
        private long taken;

        @Override
        public boolean push(Batch batch) {
            int count = (int) Math.min(batch.size(), room - taken);
            if (count > 0) {
                writer.append(batch, count);
                taken += count;
            }
            return taken < room;
        }
    }

    /** @param memory for the rows that wait for their block to fill */
    public SpoolSink(SpillFile file, List<Symbol> layout, long limit, Reservation memory) {
        this.file = file;
        this.layout = layout;
        this.limit = limit;
        this.memory = memory;
    }

    @Override
    public Run openRun() {
        return new Run();
    }

    /** There may be many more runs than threads, so one that waits holds no rows. */
    @Override
    public void endRun(Run run) {
        run.writer.flush();
    }

    @Override
    public void accept(Run run) {
        blocks.addAll(run.writer.finish());
        size += run.taken;
    }

    @Override
    public boolean stopsEarly() {
        return limit != LimitNode.ALL;
    }

    @Override
    public boolean isSatisfied() {
        return size >= limit;
    }

    /** The last run may have taken the rows past the limit. */
    public Spool finish() {
        return new Spool(file, layout, blocks);
    }
}
