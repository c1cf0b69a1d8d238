package dev.millrace.executor.window;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.executor.vector.VectorBuilder;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.WindowCall;
import dev.millrace.planner.plan.WindowFunction;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Computes the functions of one window operator. */
public final class WindowEvaluator {
    private static final int CHUNK = 2048;

    private final WindowNode window;
    private final WindowRows rows;
    private final Host host;
    private final Reservation memory;
    private final CancelToken token;

    /** @param layout the columns of the input */
    public WindowEvaluator(
            WindowNode window, RowSet input, List<Symbol> layout, Host host, Reservation memory, Workers workers) {
        this.window = window;
        this.rows = new WindowRows(input, layout, window, host, memory, workers);
        this.host = host;
        this.memory = memory;
        this.token = workers.token();
    }

    /** The function's result for each row of the input, in the input's order. */
    public Vector evaluate(WindowCall call) {
        PositionFunction function = function(call);
        VectorBuilder results = new VectorBuilder(memory);
        VectorBuffer buffer = new VectorBuffer();
        @Nullable Object[] chunk = new Object[CHUNK];
        int filled = 0;
        for (int index = 0; index < rows.partitionCount(); index++) {
            WindowRows.Partition partition = rows.partition(index);
            for (int position = partition.from(); position < partition.to(); position++) {
                chunk[filled++] = function.at(partition, position);
                if (filled == CHUNK || position == rows.size() - 1) {
                    token.check();
                    results.append(buffer.encode(call.output().type(), chunk, filled), filled, rows.size());
                    filled = 0;
                }
            }
        }
        return rows.inInputOrder(results.build());
    }

    private PositionFunction function(WindowCall call) {
        return switch (call.function()) {
            case ROW_NUMBER -> (partition, position) -> position - partition.from() + 1L;
            case RANK -> (partition, position) -> rowsBeforePeers(partition, position) + 1;
            case DENSE_RANK -> (partition, position) -> rows.groupOf(position) - partition.firstGroup() + 1L;
            case PERCENT_RANK ->
                (partition, position) ->
                        (double) rowsBeforePeers(partition, position) / Math.max(1, partition.size() - 1);
            case CUME_DIST ->
                (partition, position) ->
                        (double) (rows.groupStart(rows.groupOf(position) + 1) - partition.from()) / partition.size();
            case NTILE -> tiles(rows.column(call.arguments().get(0)));
            case LAG, LEAD -> shifted(call);
            case FIRST_VALUE, LAST_VALUE, NTH_VALUE, NTH_VALUE_FROM_LAST -> picked(call);
            case RATIO_TO_REPORT -> shares(rows.column(call.arguments().get(0)));
            case AGGREGATE -> aggregated(call);
        };
    }

    private long rowsBeforePeers(WindowRows.Partition partition, int position) {
        return (long) rows.groupStart(rows.groupOf(position)) - partition.from();
    }

    /** The first tiles take one more row each where the rows do not divide evenly. */
    private static PositionFunction tiles(Vector counts) {
        return (partition, position) -> {
            long tiles = atLeast(1, counts.get(position));
            long perTile = partition.size() / tiles;
            long inLargerTiles = (partition.size() % tiles) * (perTile + 1);
            long index = (long) position - partition.from();
            return index < inLargerTiles
                    ? index / (perTile + 1) + 1
                    : (index - inLargerTiles) / perTile + partition.size() % tiles + 1;
        };
    }

    /** Each value over its partition's total, which is added up at the partition's first row. */
    private static PositionFunction shares(Vector values) {
        double[] total = new double[1];
        return (partition, position) -> {
            if (position == partition.from()) {
                total[0] = 0;
                for (int row = position; row < partition.to(); row++) {
                    total[0] += values.get(row) instanceof Double value ? value : 0;
                }
            }
            // H2 takes a total of NaN for zero. Adding zero removes the sign of a negative one.
            return Math.abs(total[0]) > 0 && values.get(position) instanceof Double value
                    ? (Object) (value / total[0] + 0.0)
                    : null;
        };
    }

    private PositionFunction shifted(WindowCall call) {
        Vector values = rows.column(call.arguments().get(0));
        Vector distances = rows.column(call.arguments().get(1));
        Vector defaults = rows.column(call.arguments().get(2));
        CountedRows counted = new CountedRows(values, rows.size(), call.ignoreNulls(), memory);
        boolean backwards = call.function() == WindowFunction.LAG;
        int[] span = new int[2];
        return (partition, position) -> {
            long distance = atLeast(0, distances.get(position));
            span[0] = backwards ? partition.from() : position + 1;
            span[1] = backwards ? position : partition.to();
            int found = distance == 0
                    ? position
                    : counted.find(span, backwards ? counted.within(span) - distance : distance - 1);
            return found < 0 ? defaults.get(position) : values.get(found);
        };
    }

    private PositionFunction picked(WindowCall call) {
        Vector values = rows.column(call.arguments().get(0));
        Vector numbers =
                call.arguments().size() > 1 ? rows.column(call.arguments().get(1)) : null;
        boolean fromLast =
                call.function() == WindowFunction.LAST_VALUE || call.function() == WindowFunction.NTH_VALUE_FROM_LAST;
        CountedRows counted = new CountedRows(values, rows.size(), call.ignoreNulls(), memory);
        Frames frames = new Frames(rows, call.frame(), window.order(), host);
        int[] spans = new int[Frames.SPAN_BOUNDS];
        return (partition, position) -> {
            frames.spans(partition, position, spans);
            long number = numbers == null ? 1 : atLeast(1, numbers.get(position));
            int found = counted.find(spans, fromLast ? counted.within(spans) - number : number - 1);
            return found < 0 ? null : values.get(found);
        };
    }

    /** Peers mostly share a frame, and without an order a whole partition does, so the last result is kept. */
    private PositionFunction aggregated(WindowCall call) {
        Function<int[], @Nullable Object> aggregate = FrameAggregates.of(call, rows, host, memory, token);
        Frames frames = new Frames(rows, call.frame(), window.order(), host);
        int[] spans = new int[Frames.SPAN_BOUNDS];
        int[] lastSpans = {-1, -1, -1, -1, -1, -1};
        @Nullable Object[] lastResult = new Object[1];
        return (partition, position) -> {
            frames.spans(partition, position, spans);
            if (!Arrays.equals(spans, lastSpans)) {
                System.arraycopy(spans, 0, lastSpans, 0, spans.length);
                lastResult[0] = aggregate.apply(spans);
            }
            return lastResult[0];
        };
    }

    private static long atLeast(long least, @Nullable Object argument) {
        if (argument instanceof Long number && number >= least) {
            return number;
        }
        throw new UnsupportedQueryException("a window function has an argument that H2 rejects");
    }
}
