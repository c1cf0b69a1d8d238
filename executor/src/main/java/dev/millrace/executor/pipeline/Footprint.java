package dev.millrace.executor.pipeline;

import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;

/**
 * Estimates what one thread needs for the widest pipeline of a plan, so that batches and threads can be fitted to the
 * memory that is free. The buffers then reserve what they really take. Neither choice changes a result.
 *
 * @param rowBytes for each row of a batch
 * @param fixedBytes for the evaluators themselves
 */
record Footprint(long rowBytes, long fixedBytes) {
    /** Below this, the work for each batch outweighs that for its rows. */
    private static final int MIN_BATCH_ROWS = 64;
    /** More would only fall out of the processor's caches. */
    private static final long MAX_THREAD_BYTES = 16 << 20;
    /** All threads together get this share of the free memory. */
    private static final int SHARE = 4;

    /** For each row: an operator's lists of rows, an encoded value, and an ordinary string. */
    private static final int OPERATOR_BYTES = 16;

    private static final int NUMBER_BYTES = 10;
    private static final int OBJECT_BYTES = 96;
    private static final int CALL_BYTES = 768;

    static Footprint of(Plan plan) {
        Footprint widest = new Footprint(0, 0);
        for (Plan input : plan.inputs()) {
            Footprint other = of(input);
            widest = new Footprint(
                    Math.max(widest.rowBytes, other.rowBytes), Math.max(widest.fixedBytes, other.fixedBytes));
        }
        long columns =
                Plans.definedBy(plan).stream().mapToLong(Footprint::valueBytes).sum();
        Footprint total = widest.plus(new Footprint(OPERATOR_BYTES + columns, 0));
        for (Scalar expression : plan.expressions()) {
            total = total.plus(of(expression));
        }
        return total;
    }

    /** The context with fewer rows to a batch, and then fewer threads, as far as the free memory calls for. */
    ExecutionContext fit(ExecutionContext context) {
        int rows = context.batchSize();
        int fewestRows = Math.min(MIN_BATCH_ROWS, rows);
        long least = threadBytes(fewestRows);
        context.memory().awaitRoom(least, context.token());
        long share = context.memory().available() / SHARE;
        int threads = (int) Math.max(1, Math.min(context.workers().threads(), share / least));
        while (rows / 2 >= fewestRows && (threadBytes(rows) > share / threads || rowBytes * rows > MAX_THREAD_BYTES)) {
            rows /= 2;
        }
        return context.sized(threads, rows);
    }

    private long threadBytes(int rows) {
        return fixedBytes + rowBytes * rows;
    }

    private Footprint plus(Footprint other) {
        return new Footprint(rowBytes + other.rowBytes, fixedBytes + other.fixedBytes);
    }

    private static Footprint of(Scalar expression) {
        if (!(expression instanceof Call call)) {
            return new Footprint(0, 0);
        }
        Footprint total = new Footprint(valueBytes(call), CALL_BYTES);
        for (Scalar argument : call.arguments()) {
            total = argument instanceof Call ? total.plus(of(argument)) : total;
        }
        return total;
    }

    private static long valueBytes(Scalar value) {
        return LongCodec.of(value.type()) == null ? OBJECT_BYTES : NUMBER_BYTES;
    }
}
