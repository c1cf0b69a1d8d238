package dev.millrace.executor.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.aggregate.DecimalResults;
import dev.millrace.executor.kernel.PrintedDoubles;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.WindowCall;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates over the spans of a frame: by prefix sums where those are exact, by a running extreme where frames only grow,
 * and else by a segment tree.
 */
final class FrameAggregates {
    private final WindowRows rows;
    private final Frames frames;
    private final WindowResults results;
    private final Reservation memory;
    private final CancelToken token;

    FrameAggregates(WindowRows rows, Frames frames, WindowResults results, Reservation memory, CancelToken token) {
        this.rows = rows;
        this.frames = frames;
        this.results = results;
        this.memory = memory;
        this.token = token;
    }

    Vector evaluate(WindowCall call, Host host) {
        Symbol argument = call.arguments().get(0);
        Vector values = rows.column(argument);
        SqlType type = call.output().type();
        if (call.spelling() != null) {
            return perFrame(
                    type,
                    new GrowingFrame(host.compileAggregate(call.spelling(), argument.type()), values, token)::over);
        }
        AggregateFunction function = requireNonNull(call.aggregate());
        if (function == AggregateFunction.MIN || function == AggregateFunction.MAX) {
            SortColumn order = new SortColumn(
                    0,
                    function == AggregateFunction.MAX,
                    false,
                    host.order(argument.type()),
                    argument.type().kind());
            return extremes(values, order, type);
        }
        CountedRows counted = new CountedRows(values, rows.size(), true, memory);
        if (function == AggregateFunction.COUNT) {
            return results.numbers(
                    LongCodec.INTEGER, (partition, position) -> counted.within(frames.spans(partition, position)));
        }
        TypeKind kind = argument.type().kind();
        Vector summands = kind == TypeKind.DOUBLE || kind == TypeKind.DECFLOAT
                ? new PrintedDoubles(memory, token).toDecimals(values, rows.size(), null)
                : values;
        return sums(summands, counted, function == AggregateFunction.AVG, type);
    }

    /** @param order puts the wanted value first, and NULL last */
    private Vector extremes(Vector values, SortColumn order, SqlType type) {
        if (!frames.onlyGrow()) {
            BinaryOperator<Object> better =
                    BinaryOperator.minBy(order.descending() ? order.order().reversed() : order.order());
            return perFrame(type, new SegmentTree(values::get, rows.size(), better, memory, token)::over);
        }
        int[] bestUpTo = memory.ints(rows.size());
        for (int index = 0; index < rows.partitionCount(); index++) {
            WindowRows.Partition partition = rows.partition(index);
            int best = partition.from();
            for (int position = best; position < partition.to(); position++) {
                token.checkAt(position);
                best = order.compare(values, position, values, best) < 0 ? position : best;
                bestUpTo[position] = best;
            }
        }
        return results.picks(values, null, (partition, position) -> {
            int end = frames.spans(partition, position)[1];
            return end == partition.from() ? -1 : bestUpTo[end - 1];
        });
    }

    private Vector sums(Vector values, CountedRows counted, boolean averages, SqlType type) {
        Function<int[], @Nullable Object> sums;
        if (values instanceof LongVector longs
                && longs.scales() == null
                && longs.magnitude() * rows.size() < LongCodec.SAFE_MAGNITUDE) {
            long[] before = prefixSums(longs);
            int scale = longs.codec().scale();
            if (!averages && type.kind() != TypeKind.DECFLOAT) {
                LongCodec codec =
                        type.kind().isInteger() ? LongCodec.INTEGER : requireNonNull(LongCodec.decimal(scale));
                return results.numbers(codec, (partition, position) -> {
                    int[] spans = frames.spans(partition, position);
                    return counted.within(spans) == 0 ? WindowResults.NO_NUMBER : sum(before, spans);
                });
            }
            sums = spans -> BigDecimal.valueOf(sum(before, spans), scale);
        } else {
            // A difference of two prefixes would have the scale of values outside the frame.
            sums = new SegmentTree(
                    position -> DecimalResults.summand(values.get(position)),
                    rows.size(),
                    DecimalResults::add,
                    memory,
                    token)::over;
        }
        return perFrame(type, spans -> {
            int count = counted.within(spans);
            Object total = count == 0 ? null : sums.apply(spans);
            return averages ? DecimalResults.average(total, count, type) : DecimalResults.sum(total, type);
        });
    }

    private long[] prefixSums(LongVector longs) {
        long[] before = memory.longs(rows.size() + 1);
        for (int position = 0; position < rows.size(); position++) {
            before[position + 1] = before[position] + (longs.isNull(position) ? 0 : longs.values()[position]);
        }
        return before;
    }

    private static long sum(long[] before, int[] spans) {
        long sum = 0;
        for (int span = 0; span < spans.length; span += 2) {
            sum += before[spans[span + 1]] - before[spans[span]];
        }
        return sum;
    }

    /** Peers mostly share a frame, and without an order a whole partition does, so the last result is kept. */
    private Vector perFrame(SqlType type, Function<int[], @Nullable Object> aggregate) {
        int[] lastSpans = {-1, -1, -1, -1, -1, -1};
        @Nullable Object[] lastResult = new Object[1];
        return results.objects(type, (partition, position) -> {
            int[] spans = frames.spans(partition, position);
            if (!Arrays.equals(spans, lastSpans)) {
                System.arraycopy(spans, 0, lastSpans, 0, spans.length);
                lastResult[0] = aggregate.apply(spans);
            }
            return lastResult[0];
        });
    }
}
