package dev.millrace.executor.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuilder;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every value with its group, in row order, for the aggregates whose result depends on that order: floating
 * point sums, variances, LISTAGG and those that H2 computes. Folding them at the end makes the result independent of the number of threads.
 */
final class ValueLog implements Accumulator {
    private final Reservation memory;
    private final CancelToken token;
    private final VectorBuilder values;
    private int[] groupOfRow = {};

    ValueLog(Reservation memory, CancelToken token) {
        this.token = token;
        this.memory = memory;
        this.values = new VectorBuilder(memory);
    }

    @Override
    public void resize(int capacity) {}

    @Override
    public void add(Vector added, int @Nullable [] groups, int count) {
        int start = makeRoom(count);
        values.append(added, count);
        if (groups != null) {
            System.arraycopy(groups, 0, groupOfRow, start, count);
        }
    }

    @Override
    public void absorb(Accumulator later, int[] groups, int groupCount) {
        ValueLog other = (ValueLog) later;
        int count = other.values.size();
        int start = makeRoom(count);
        values.append(other.values.build(), count);
        for (int row = 0; row < count; row++) {
            groupOfRow[start + row] = groups[other.groupOfRow[row]];
        }
    }

    /** Each group's result; null for a group without enough values. */
    IntFunction<@Nullable Object> fold(AggregateCall call, int groupCount) {
        if (call.function() == AggregateFunction.LISTAGG) {
            return concatenate(call.separator(), groupCount);
        }
        memory.reserve(4L * Long.BYTES * groupCount);
        long[] counts = new long[groupCount];
        double[] sums = new double[groupCount];
        double[] means = new double[groupCount];
        double[] squares = new double[groupCount];
        Vector doubles = values.build();
        for (int row = 0; row < values.size(); row++) {
            token.checkAt(row);
            if (doubles.get(row) instanceof Double value) {
                int group = groupOfRow[row];
                sums[group] += value;
                // Welford's method, as in H2, so that the last digits agree for rows in the same order.
                double delta = value - means[group];
                means[group] += delta / ++counts[group];
                squares[group] += counts[group] == 1 ? 0 : delta * (value - means[group]);
            }
        }
        return group -> statistic(call.function(), counts[group], sums[group], squares[group]);
    }

    /** Each group's result from one of H2's aggregates; null for a group without values. */
    IntFunction<@Nullable Object> feed(Host.GroupFunction function, int groupCount) {
        Vector rows = values.build();
        // Linked lists of each group's rows, counted from 1 so that 0 can end a list.
        int[] first = memory.ints(groupCount);
        int[] next = memory.ints(values.size());
        for (int row = values.size() - 1; row >= 0; row--) {
            if (!rows.isNull(row)) {
                next[row] = first[groupOfRow[row]];
                first[groupOfRow[row]] = row + 1;
            }
        }
        return group -> {
            if (first[group] == 0) {
                return null;
            }
            // All partitions of a grouping share the function.
            synchronized (function) {
                int added = 0;
                for (int link = first[group]; link != 0; link = next[link - 1]) {
                    token.checkBeforeCall(added++);
                    function.add(requireNonNull(rows.get(link - 1)));
                }
                Object result = function.result();
                function.reset();
                return result;
            }
        };
    }

    private static @Nullable Double statistic(AggregateFunction function, long count, double sum, double squares) {
        boolean sample = function == AggregateFunction.VAR_SAMP || function == AggregateFunction.STDDEV_SAMP;
        long divisor = sample ? count - 1 : count;
        if (divisor <= 0) {
            return null;
        }
        return switch (function) {
            case SUM -> sum;
            case AVG -> sum / count;
            case VAR_POP, VAR_SAMP -> squares / divisor;
            default -> Math.sqrt(squares / divisor);
        };
    }

    private IntFunction<@Nullable Object> concatenate(String separator, int groupCount) {
        @Nullable Object[] texts = memory.resize(new Object[0], groupCount);
        Vector strings = values.build();
        for (int row = 0; row < values.size(); row++) {
            token.checkAt(row);
            if (strings.get(row) instanceof String value) {
                // Up to two bytes a character in the result, and a reference until then.
                memory.reserve(2L * (value.length() + separator.length() + Long.BYTES));
                if (texts[groupOfRow[row]] instanceof StringJoiner text) {
                    text.add(value);
                } else {
                    memory.reserve(ObjectVector.sizeOf(""));
                    texts[groupOfRow[row]] = new StringJoiner(separator).add(value);
                }
            }
        }
        return group -> texts[group] instanceof StringJoiner text ? text.toString() : null;
    }

    private int makeRoom(int count) {
        long needed = (long) values.size() + count;
        if (groupOfRow.length < needed) {
            groupOfRow = memory.resize(groupOfRow, Reservation.grownCapacity(groupOfRow.length, needed));
        }
        return values.size();
    }
}
