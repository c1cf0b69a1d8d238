package dev.millrace.executor.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.window.WindowRows.Partition;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.WindowFrame;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Works out a row's frame as up to three spans of positions: before what is excluded, the row itself, and after. */
final class Frames {
    /** Three pairs of a start and an excluded end. */
    private final int[] spans = new int[6];

    private final WindowRows rows;
    private final WindowFrame frame;
    private final @Nullable SortColumn rangeKey;
    private final List<SortKey> order;

    Frames(WindowRows rows, WindowFrame frame, List<SortKey> order, Host host) {
        this.rows = rows;
        this.frame = frame;
        this.order = order;
        this.rangeKey = order.isEmpty()
                ? null
                : SortColumn.of(order, SortKey.symbols(order), host).get(0);
    }

    /** Whether each frame of a partition is one span from its first row on, and so contains the one before. */
    boolean onlyGrow() {
        return frame.start().unbounded()
                && frame.end().boundary() == null
                && frame.exclusion() == WindowFrame.Exclusion.NO_OTHERS;
    }

    /** Valid until the next call. */
    int[] spans(Partition partition, int position) {
        int from = edge(frame.start(), partition, position, false);
        int to = Math.max(from, edge(frame.end(), partition, position, true));
        int gapFrom = switch (frame.exclusion()) {
            case NO_OTHERS -> to;
            case CURRENT_ROW -> position;
            case GROUP, TIES -> rows.groupStart(rows.groupOf(position));
        };
        int gapTo = switch (frame.exclusion()) {
            case NO_OTHERS -> to;
            case CURRENT_ROW -> position + 1;
            case GROUP, TIES -> rows.groupStart(rows.groupOf(position) + 1);
        };
        boolean keepsOwnRow = frame.exclusion() == WindowFrame.Exclusion.TIES && position >= from && position < to;
        spans[0] = from;
        spans[1] = clamp(gapFrom, from, to);
        spans[2] = keepsOwnRow ? position : 0;
        spans[3] = keepsOwnRow ? position + 1 : 0;
        spans[4] = clamp(gapTo, from, to);
        spans[5] = to;
        return spans;
    }

    /** The first position of the frame, or for its end the one after the last. */
    private int edge(WindowFrame.Bound bound, Partition partition, int position, boolean end) {
        if (bound.unbounded()) {
            return end ? partition.to() : partition.from();
        }
        if (bound.boundary() != null) {
            SortColumn key = requireNonNull(rangeKey);
            return key.search(
                    rows.column(order.get(0).symbol()),
                    IntUnaryOperator.identity(),
                    partition.from(),
                    partition.to(),
                    rows.column(bound.boundary()),
                    position,
                    end);
        }
        long step = bound.offset() + (end ? 1 : 0);
        if (frame.unit() == WindowFrame.Unit.ROWS) {
            return clamp(position + step, partition.from(), partition.to());
        }
        return rows.groupStart(clamp(
                rows.groupOf(position) + step, rows.groupOf(partition.from()), rows.groupOf(partition.to() - 1) + 1));
    }

    private static int clamp(long value, int low, int high) {
        return (int) Math.max(low, Math.min(high, value));
    }
}
