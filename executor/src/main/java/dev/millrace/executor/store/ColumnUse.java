package dev.millrace.executor.store;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.MemoryRefusedException;
import java.util.IdentityHashMap;

/**
 * The versions of one column that queries are reading. Under writes each query has a version of its own, but they share
 * most segments, so the budget is charged once for each segment and not for each version.
 */
final class ColumnUse {
    private final IdentityHashMap<StoredColumn, Integer> readers = new IdentityHashMap<>();

    /** How many of the versions have each segment. It is filled only once there are two. */
    private final IdentityHashMap<Segment, Integer> shares = new IdentityHashMap<>();

    private long segmentBytes;
    private long commonBytes;
    private long reserved;
    private volatile boolean idle = true;
    private volatile long lastUsed = System.nanoTime();

    boolean isIdle() {
        return idle;
    }

    long lastUsed() {
        return lastUsed;
    }

    /** @throws MemoryRefusedException if the budget has no room for it */
    synchronized void pin(StoredColumn version, MemoryBudget budget) {
        lastUsed = System.nanoTime();
        // Marked as in use first, so that the budget neither evicts it nor counts it twice.
        idle = false;
        if (readers.merge(version, 1, Integer::sum) == 1) {
            add(version);
        }
        commonBytes = Math.max(commonBytes, version.commonBytes());
        long missing = segmentBytes + commonBytes - reserved;
        if (missing > 0) {
            try {
                budget.reserve(missing);
            } catch (MemoryRefusedException e) {
                unpin(version, budget);
                throw e;
            }
            reserved += missing;
        }
    }

    synchronized void unpin(StoredColumn version, MemoryBudget budget) {
        if (readers.computeIfPresent(version, (key, count) -> count == 1 ? null : count - 1) != null) {
            return;
        }
        if (readers.isEmpty()) {
            idle = true;
            segmentBytes = 0;
            commonBytes = 0;
            if (!shares.isEmpty()) {
                shares.clear();
            }
        } else {
            uncount(version);
        }
        long surplus = reserved - segmentBytes - commonBytes;
        if (surplus > 0) {
            reserved -= surplus;
            budget.release(surplus);
        }
    }

    private void add(StoredColumn version) {
        if (readers.size() == 1) {
            segmentBytes = version.segmentBytes();
        } else if (shares.isEmpty()) {
            segmentBytes = 0;
            readers.keySet().forEach(this::count);
        } else {
            count(version);
        }
    }

    private void count(StoredColumn version) {
        for (Segment segment : version.segments()) {
            if (shares.merge(segment, 1, Integer::sum) == 1) {
                segmentBytes += StoredColumn.bytesOf(segment);
            }
        }
    }

    private void uncount(StoredColumn version) {
        for (Segment segment : version.segments()) {
            if (shares.computeIfPresent(segment, (key, count) -> count == 1 ? null : count - 1) == null) {
                segmentBytes -= StoredColumn.bytesOf(segment);
            }
        }
    }
}
