package dev.millrace.executor.operator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.type.SqlType;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AggregateSinkTest {
    private static final int GROUPS = 2000;

    private final Reservation memory = new Reservation(new MemoryBudget(1L << 30, () -> 1L << 32));

    @Test
    void mergedRunsLeaveNothingReserved() {
        SymbolAllocator symbols = new SymbolAllocator();
        Symbol key = symbols.create("key", SqlType.BIGINT);
        AggregateCall sum = new AggregateCall(symbols.create("sum", SqlType.BIGINT), AggregateFunction.SUM, key);
        ExecutionContext context = new ExecutionContext(
                null,
                memory,
                new Workers(1, new CancelToken()),
                ExecutionContext.DEFAULT_BATCH_SIZE,
                LoopCache.NONE,
                Profile.OFF);
        AggregateSink sink = new AggregateSink(
                AggregateSink.Task.of(List.of(key), List.of(sum), List.of(key), context), LimitNode.ALL, context);
        // The first merge makes the buffers for merging.
        addRun(sink);
        addRun(sink);
        long before = memory.usedBytes();
        assertTrue(before > GROUPS * Long.BYTES);
        for (int run = 0; run < 10; run++) {
            addRun(sink);
        }
        assertEquals(before, memory.usedBytes());
    }

    private static void addRun(AggregateSink sink) {
        long[] keys = LongStream.range(0, GROUPS).map(row -> GROUPS - row).toArray();
        AggregateSink.Run run = sink.openRun();
        run.push(Batch.of(GROUPS, new LongVector(LongCodec.INTEGER, keys, null, null, 1, GROUPS)));
        sink.accept(run);
    }
}
