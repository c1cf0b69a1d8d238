package dev.millrace.executor.window;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Combines any span of values in logarithmic time, from left to right. NULLs are skipped. */
final class SegmentTree {
    private static final int NODE_BYTES = 56;

    private final @Nullable Object[] nodes;
    private final int size;
    private final BinaryOperator<Object> combiner;

    SegmentTree(
            IntFunction<@Nullable Object> values,
            int size,
            BinaryOperator<Object> combiner,
            Reservation memory,
            CancelToken token) {
        memory.reserve(2L * NODE_BYTES * size);
        this.nodes = new Object[Reservation.grownCapacity(0, 2L * size)];
        this.size = size;
        this.combiner = combiner;
        for (int position = 0; position < size; position++) {
            token.checkAt(position);
            nodes[size + position] = values.apply(position);
        }
        for (int node = size - 1; node > 0; node--) {
            token.checkAt(node);
            nodes[node] = combine(nodes[2 * node], nodes[2 * node + 1]);
        }
    }

    @Nullable
    Object over(int[] spans) {
        Object result = null;
        for (int span = 0; span < spans.length; span += 2) {
            result = combine(result, over(spans[span], spans[span + 1]));
        }
        return result;
    }

    private @Nullable Object over(int from, int to) {
        Object left = null;
        Object right = null;
        int low = from + size;
        int high = to + size;
        while (low < high) {
            left = (low & 1) == 1 ? combine(left, nodes[low++]) : left;
            right = (high & 1) == 1 ? combine(nodes[--high], right) : right;
            low >>= 1;
            high >>= 1;
        }
        return combine(left, right);
    }

    private @Nullable Object combine(@Nullable Object first, @Nullable Object second) {
        return first == null ? second : second == null ? first : combiner.apply(first, second);
    }
}
