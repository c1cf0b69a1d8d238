package dev.millrace.executor.window;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.WindowCall;
import dev.millrace.planner.plan.WindowFunction;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes the functions of one window operator for some whole partitions. */
public final class WindowEvaluator {
    private final WindowNode window;
    private final WindowRows rows;
    private final WindowResults results;
    private final Host host;
    private final Reservation memory;
    private final CancelToken token;

    /**
     * Some rows of the operator's input.
     *
     * @param layout their columns
     * @param partitionOf each row's partition, from 0 and without gaps
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Input(RowSet rows, List<Symbol> layout, int[] partitionOf) {}

    public WindowEvaluator(
            WindowNode window, Input input, RankLimit limit, Host host, Reservation memory, Workers workers) {
        this.window = window;
        this.host = host;
        this.memory = memory;
        this.token = workers.token();
        List<SortColumn> keys = SortColumn.of(window.order(), input.layout(), host);
        int partitions = Arrays.stream(input.partitionOf()).max().orElse(-1) + 1;
        limit.apply(new RowSorter(input.rows(), keys), input.partitionOf(), partitions, memory, token);
        this.rows =
                new WindowRows(input.rows(), input.layout(), keys, input.partitionOf(), partitions, memory, workers);
        this.results = new WindowResults(rows, memory, token);
    }

    /** The rows of the input that the limit has left, in the window's order. */
    public int[] order() {
        return rows.listed();
    }

    /** The function's result for each row of the {@link #order}. */
    public Vector evaluate(WindowCall call) {
        return switch (call.function()) {
            case ROW_NUMBER -> integers((partition, position) -> position - partition.from() + 1L);
            case RANK -> integers((partition, position) -> rowsBeforePeers(partition, position) + 1);
            case DENSE_RANK ->
                integers((partition, position) -> rows.groupOf(position) - rows.groupOf(partition.from()) + 1L);
            case PERCENT_RANK -> shareOfRows(this::rowsBeforePeers, 1);
            case CUME_DIST ->
                shareOfRows(
                        (partition, position) -> (long) rows.groupStart(rows.groupOf(position) + 1) - partition.from(),
                        0);
            case NTILE -> integers(tiles(rows.column(call.arguments().get(0))));
            case LAG, LEAD -> shifted(call);
            case FIRST_VALUE, LAST_VALUE, NTH_VALUE, NTH_VALUE_FROM_LAST -> picked(call);
            case RATIO_TO_REPORT ->
                results.objects(
                        call.output().type(),
                        shares(rows.column(call.arguments().get(0))));
            case AGGREGATE -> new FrameAggregates(rows, frames(call), results, memory, token).evaluate(call, host);
        };
    }

    private Vector integers(PositionNumber function) {
        return results.numbers(LongCodec.INTEGER, function);
    }

    /** @param uncounted so many rows of the partition are not in the divisor */
    private Vector shareOfRows(PositionNumber counted, int uncounted) {
        return results.numbers(
                LongCodec.DOUBLE,
                (partition, position) -> LongCodec.fromDouble(
                        (double) counted.at(partition, position) / Math.max(1, partition.size() - uncounted)));
    }

    private Frames frames(WindowCall call) {
        return new Frames(rows, call.frame(), window.order(), host);
    }

    private @Nullable Vector optionalArgument(WindowCall call, int index) {
        return index < call.arguments().size() ? rows.column(call.arguments().get(index)) : null;
    }

    private long rowsBeforePeers(WindowRows.Partition partition, int position) {
        return (long) rows.groupStart(rows.groupOf(position)) - partition.from();
    }

    /** The first tiles take one more row each where the rows do not divide evenly. */
    private static PositionNumber tiles(Vector counts) {
        return (partition, position) -> {
            long tiles = atLeast(1, counts, position);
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

    private Vector shifted(WindowCall call) {
        Vector values = rows.column(call.arguments().get(0));
        Vector distances = optionalArgument(call, 1);
        CountedRows counted = new CountedRows(values, rows.size(), call.ignoreNulls(), memory);
        boolean backwards = call.function() == WindowFunction.LAG;
        int[] span = new int[2];
        return results.picks(values, optionalArgument(call, 2), (partition, position) -> {
            long distance = distances == null ? 1 : atLeast(0, distances, position);
            span[0] = backwards ? partition.from() : position + 1;
            span[1] = backwards ? position : partition.to();
            return distance == 0
                    ? position
                    : counted.find(span, backwards ? counted.within(span) - distance : distance - 1);
        });
    }

    private Vector picked(WindowCall call) {
        Vector values = rows.column(call.arguments().get(0));
        Vector numbers = optionalArgument(call, 1);
        boolean fromLast =
                call.function() == WindowFunction.LAST_VALUE || call.function() == WindowFunction.NTH_VALUE_FROM_LAST;
        CountedRows counted = new CountedRows(values, rows.size(), call.ignoreNulls(), memory);
        Frames frames = frames(call);
        return results.picks(values, null, (partition, position) -> {
            int[] spans = frames.spans(partition, position);
            long number = numbers == null ? 1 : atLeast(1, numbers, position);
            return counted.find(spans, fromLast ? counted.within(spans) - number : number - 1);
        });
    }

    private static long atLeast(long least, Vector arguments, int position) {
        if (arguments.get(position) instanceof Long number && number >= least) {
            return number;
        }
        throw new UnsupportedQueryException("a window function has an argument that H2 rejects");
    }
}
