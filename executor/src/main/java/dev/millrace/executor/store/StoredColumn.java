package dev.millrace.executor.store;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.type.SqlType;
import java.util.List;
import java.util.Optional;

/** One column of one version of a table. While any query uses it, its bytes are reserved, once, from the budget. */
final class StoredColumn {
    private static final int SEGMENT_OVERHEAD = 96;

    private final Format format;
    private final List<Segment> segments;
    private final long bytes;
    private volatile int users;
    private volatile long lastUsed = System.nanoTime();

    /** What all versions of a column share. */
    record Format(int position, SqlType type, StringDictionary dictionary) {
        /** The position of the column that holds the row keys. */
        static final int ROW_KEY = -1;

        Format(int position, SqlType type) {
            this(position, type, new StringDictionary());
        }

        Segment encode(Vector vector, int count, boolean sharedValues) {
            if (vector instanceof LongVector longs && longs.scales() == null) {
                return new LongSegment(longs, count);
            }
            Optional<Segment> coded =
                    type.kind().isString() ? CodeSegment.of(vector, count, dictionary) : Optional.empty();
            return coded.orElseGet(() ->
                    new PlainSegment(vector, count, sharedValues && type.kind().isString()));
        }
    }

    StoredColumn(Format format, List<Segment> segments) {
        this.format = format;
        this.segments = segments;
        this.bytes = format.dictionary().bytes()
                + segments.stream()
                        .mapToLong(segment -> SEGMENT_OVERHEAD + segment.bytes())
                        .sum();
    }

    Format format() {
        return format;
    }

    Segment segment(int index) {
        return segments.get(index);
    }

    long bytes() {
        return bytes;
    }

    boolean isIdle() {
        return users == 0;
    }

    long lastUsed() {
        return lastUsed;
    }

    /** @throws MemoryRefusedException if the budget has no room for it */
    synchronized void pin(MemoryBudget budget) {
        lastUsed = System.nanoTime();
        // Counted as in use first, so that the budget neither evicts it nor counts it twice.
        users = users + 1;
        try {
            if (users == 1) {
                budget.reserve(bytes);
            }
        } catch (MemoryRefusedException e) {
            users = 0;
            throw e;
        }
    }

    synchronized void unpin(MemoryBudget budget) {
        users = users - 1;
        if (users == 0) {
            budget.release(bytes);
        }
    }
}
