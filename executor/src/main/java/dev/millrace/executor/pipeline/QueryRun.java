package dev.millrace.executor.pipeline;

import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.memory.Shortages;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.RowSetSource;
import dev.millrace.executor.spill.SpillDisk;
import dev.millrace.executor.spill.SpillFile;
import dev.millrace.executor.spill.Spool;
import dev.millrace.executor.spill.SpoolSink;
import dev.millrace.executor.spill.SpooledResult;
import dev.millrace.executor.vector.ResultRows;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.QueryPlan;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs a physical plan within the memory budget. It is first run wholly in memory. If the budget refuses, all is freed
 * and it runs again on the same snapshot, with operators that spill. Both ways give the same rows in the same order.
 */
public final class QueryRun {
    /** A result outlives its reservation, so only one within this share of the free memory stays on the heap. */
    private static final int RESULT_SHARE = 8;

    private static final long SMALL_RESULT_BYTES = 16 << 10;

    private final QueryPlan query;
    private final DataSource data;
    private final SpillDisk disk;
    private final Shortages shortages;
    private final ExecutionContext context;
    private final List<Symbol> columns;

    /** @param shortages those of earlier runs of the plan */
    public QueryRun(QueryPlan query, DataSource data, SpillDisk disk, Shortages shortages, ExecutionContext context) {
        this.query = query;
        this.data = data;
        this.disk = disk;
        this.shortages = shortages;
        this.context = context;
        this.columns = Lists.distinct(query.columns());
    }

    /**
     * The query's rows, which the caller must release. They refer neither to the store's segments nor to H2's snapshot.
     *
     * @throws MemoryRefusedException if the budget is too small even for spilling
     * @throws SpillFailedException if it has to spill and cannot
     */
    public ResultRows run() {
        return run(Checkpoints.NONE);
    }

    /**
     * The same, for a caller that can make another plan.
     *
     * @throws MisestimateException if a build side is far larger than the plan expects
     */
    public ResultRows runWithCheckpoints() {
        return run(Checkpoints.forBatchesOf(context.batchSize()));
    }

    private ResultRows run(Checkpoints checkpoints) {
        if (context.profile().isOn()) {
            context.memory().reportTo(context.profile()::reserved);
        }
        Footprint footprint = Footprint.of(query.root());
        if (!shortages.expects(query, context.memory()::available)) {
            try {
                return inMemory(footprint.fit(context), checkpoints);
            } catch (MemoryRefusedException e) {
                shortages.record(query, context.memory().available());
                context.profile().restart();
            }
        }
        return spilling(footprint.fit(context));
    }

    private ResultRows spilling(ExecutionContext fitted) {
        try (Scans scans = new Scans(
                        query.root(), data, new TableAccess(query.root(), data, shortages, false, fitted), fitted);
                Spilling spilling = new Spilling(data, scans, disk, shortages, fitted)) {
            return spooled(spilling.compiler().compile(query.root(), columns)::run, fitted);
        }
    }

    private ResultRows inMemory(ExecutionContext fitted, Checkpoints checkpoints) {
        try (Reservation memory = context.memory().part()) {
            ExecutionContext attempt = fitted.with(memory).sharingValues();
            RowSet rows;
            try (Scans scans = new Scans(
                    query.root(), data, new TableAccess(query.root(), data, shortages, true, attempt), attempt)) {
                rows = new PipelineCompiler(attempt, data, scans, Substitution.NONE, checkpoints)
                        .collecting(query.root(), columns, LimitNode.ALL)
                        .run()
                        .build();
            }
            if (mayStayOnHeap(memory.peakBytes()) || mayStayOnHeap(SpooledResult.heapBytes(rows))) {
                return rows.detached().project(ExecutionContext.positions(query.columns(), columns));
            }
            return spooled(
                    output -> output.inParallel().run(new RowSetSource(rows, fitted.batchSize()), fitted), fitted);
        }
    }

    private ResultRows spooled(Consumer<Outlet> producer, ExecutionContext fitted) {
        SpillFile file = new SpillFile(disk, fitted);
        boolean handedOver = false;
        try (Reservation buffers = context.memory().part()) {
            SpoolSink sink = new SpoolSink(file, columns, LimitNode.ALL, buffers);
            producer.accept(new Outlet(sink));
            Spool rows = sink.finish();
            if (mayStayOnHeap(rows.heapBytes())) {
                return rows.load(query.columns(), buffers);
            }
            ResultRows result = new SpooledResult(file, rows, query.columns());
            handedOver = true;
            return result;
        } finally {
            if (!handedOver) {
                file.close();
            }
        }
    }

    private boolean mayStayOnHeap(long bytes) {
        return bytes <= SMALL_RESULT_BYTES
                || bytes <= (context.memory().available() + context.memory().usedBytes()) / RESULT_SHARE;
    }
}
