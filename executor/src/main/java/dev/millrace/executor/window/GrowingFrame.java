package dev.millrace.executor.window;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Host;
import org.jspecify.annotations.Nullable;

/** One of H2's aggregates over a frame. A frame that only extends the one before costs just its new rows. */
final class GrowingFrame {
    private final Host.GroupFunction function;
    private final Vector rows;
    private final CancelToken token;

    /** The positions that the function has been given; {@code from} is -1 unless they are one span. */
    private int from = -1;

    private int to;

    GrowingFrame(Host.GroupFunction function, Vector rows, CancelToken token) {
        this.token = token;
        this.function = function;
        this.rows = rows;
    }

    /** @param spans pairs of a first position and the one after the last */
    @Nullable
    Object over(int[] spans) {
        // One frame may cost H2 a sort of the whole partition.
        token.check();
        boolean oneSpan = spans[1] == spans[spans.length - 1];
        if (oneSpan && spans[0] == from && spans[1] >= to) {
            add(to, spans[1]);
        } else {
            function.reset();
            for (int span = 0; span < spans.length; span += 2) {
                add(spans[span], spans[span + 1]);
            }
        }
        from = oneSpan ? spans[0] : -1;
        to = spans[1];
        return function.result();
    }

    private void add(int first, int end) {
        for (int position = first; position < end; position++) {
            token.checkBeforeCall(position);
            Object row = rows.get(position);
            if (row != null) {
                function.add(row);
            }
        }
    }
}
