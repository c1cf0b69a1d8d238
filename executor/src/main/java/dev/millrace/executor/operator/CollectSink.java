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
    private final Chunks chunks;
    private final List<RowSetBuilder> pieces = new ArrayList<>();
    private long size;

    /** The rows of one run, in pieces: one array that kept doubling would copy them more often, and leave more garbage. */
    public final class Run implements Operator {
        private final List<RowSetBuilder> filled = new ArrayList<>();
        private long room = limit - size;

        @Override
        public boolean push(Batch batch) {
            int count = (int) Math.min(batch.size(), room);
            int pieceRows = chunks.rowsPerChunk();
            if (filled.isEmpty() || filled.get(filled.size() - 1).size() > pieceRows - count) {
                filled.add(new RowSetBuilder(width, memory));
            }
            filled.get(filled.size() - 1).append(batch, count, filled.size() > 1 ? pieceRows : 0);
            room -= count;
            return room > 0;
        }

        /** Pushes the rows so far, on this thread. */
        void replay(Operator output, ExecutionContext context) {
            for (RowSetBuilder piece : filled) {
                context.token().check();
                new RowSetSource(piece.build(), context.batchSize()).readAll(output, context.memory());
            }
        }

        void release() {
            filled.forEach(RowSetBuilder::release);
            filled.clear();
        }
    }

    public CollectSink(int width, long limit, ExecutionContext context) {
        this.width = width;
        this.limit = limit;
        this.memory = context.memory();
        this.chunks = context.chunks();
    }

    @Override
    public Run openRun() {
        return new Run();
    }

    @Override
    public void accept(Run run) {
        pieces.addAll(run.filled);
        size += run.filled.stream().mapToLong(RowSetBuilder::size).sum();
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
    public RowSetBuilder finish() {
        RowSetBuilder all = pieces.isEmpty() ? new RowSetBuilder(width, memory) : pieces.get(0);
        if (pieces.size() > 1) {
            all.absorb(pieces.subList(1, pieces.size()), chunks);
        }
        pieces.clear();
        return all;
    }
}
