package dev.millrace.executor.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.aggregate.DecimalResults;
import dev.millrace.executor.aggregate.PrintedDoubles;
import dev.millrace.executor.memory.Reservation;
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
import java.util.Comparator;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** COUNT, SUM, AVG, MIN and MAX over the spans of a frame: by prefix sums where those are exact, else by a segment tree. */
final class FrameAggregates {
    private FrameAggregates() {}

    static Function<int[], @Nullable Object> of(
            WindowCall call, WindowRows rows, Host host, Reservation memory, CancelToken token) {
        Symbol argument = call.arguments().get(0);
        Vector values = rows.column(argument);
        if (call.spelling() != null) {
            return new GrowingFrame(host.compileAggregate(call.spelling(), argument.type()), values, token)::over;
        }
        AggregateFunction function = requireNonNull(call.aggregate());
        if (function == AggregateFunction.MIN || function == AggregateFunction.MAX) {
            Comparator<Object> order = host.order(argument.type());
            return new SegmentTree(
                    values::get,
                    rows.size(),
                    BinaryOperator.minBy(function == AggregateFunction.MIN ? order : order.reversed()),
                    memory,
                    token)::over;
        }
        CountedRows counted = new CountedRows(values, rows.size(), true, memory);
        if (function == AggregateFunction.COUNT) {
            return spans -> (long) counted.within(spans);
        }
        TypeKind kind = argument.type().kind();
        Function<int[], Object> sums = sums(
                kind == TypeKind.DOUBLE || kind == TypeKind.DECFLOAT
                        ? new PrintedDoubles(memory, token).toDecimals(values, rows.size())
                        : values,
                rows.size(),
                memory,
                token);
        SqlType type = call.output().type();
        return spans -> {
            int count = counted.within(spans);
            if (count == 0) {
                return null;
            }
            return function == AggregateFunction.SUM
                    ? DecimalResults.sum(sums.apply(spans), type)
                    : DecimalResults.average(sums.apply(spans), count, type);
        };
    }

    private static Function<int[], Object> sums(Vector values, int size, Reservation memory, CancelToken token) {
        if (!(values instanceof LongVector longs)
                || longs.scales() != null
                || longs.magnitude() * size >= LongCodec.SAFE_MAGNITUDE) {
            // A difference of two prefixes would have the scale of values outside the frame.
            SegmentTree tree = new SegmentTree(
                    position -> DecimalResults.summand(values.get(position)), size, DecimalResults::add, memory, token);
            return spans -> requireNonNull(tree.over(spans));
        }
        long[] before = memory.longs(size + 1);
        for (int position = 0; position < size; position++) {
            before[position + 1] = before[position] + (longs.isNull(position) ? 0 : longs.values()[position]);
        }
        return spans -> {
            long sum = 0;
            for (int span = 0; span < spans.length; span += 2) {
                sum += before[spans[span + 1]] - before[spans[span]];
            }
            return BigDecimal.valueOf(sum, longs.codec().scale());
        };
    }
}
