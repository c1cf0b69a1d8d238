package dev.millrace.executor.store;

import dev.millrace.executor.vector.RowSet;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** One result in the {@link ResultStore}, with what is known about it without touching its soft reference. */
final class ResultEntry {
    final SoftReference<Result> result;

    /** One for each table; none if the result cannot follow changes. */
    final List<RetainedColumns> sources;

    final long rows;
    final long bytes;
    final Counts counts;
    final AtomicInteger readers = new AtomicInteger();
    volatile long lastUsed = System.nanoTime();

    /** A result and what it was computed from. */
    static final class Result {
        final RowSet rows;
        final List<?> conditions;

        /** For each table. Any of those that threads put here is right, so they need not agree. */
        final AtomicReferenceArray<TableProgress> progress;

        Result(RowSet rows, List<?> conditions, List<TableSnapshot> tables) {
            this.rows = rows;
            this.conditions = conditions;
            this.progress = new AtomicReferenceArray<>(
                    tables.stream().map(TableProgress::current).toArray(TableProgress[]::new));
        }
    }

    /** An entry continues those of the one that it replaces. */
    static final class Counts {
        final AtomicLong hits = new AtomicLong();
        final AtomicLong refreshes = new AtomicLong();
        final AtomicLong incrementalRefreshes = new AtomicLong();
    }

    ResultEntry(Result result, List<RetainedColumns> sources, Counts counts) {
        this.result = new SoftReference<>(result);
        this.sources = sources;
        this.rows = result.rows.size();
        this.bytes = ResultStore.bytes(result.rows);
        this.counts = counts;
    }

    /** Reading a soft reference would tell the collector that it is in use. */
    long heldBytes() {
        return result.refersTo(null) ? 0 : bytes;
    }
}
