package dev.millrace.executor.fuse;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The generated loops of one engine, and how many rows each shape without one has had. */
public final class LoopCache {
    /** Never has a loop. */
    public static final LoopCache NONE = new LoopCache(Long.MAX_VALUE, Integer.MAX_VALUE);

    /** Kernels take about as long for so many rows as a new class needs to become fast. */
    private static final long HOT_ROWS = 3_000_000;

    /** For fewer rows, describing the loop takes longer than it saves. */
    private static final int SMALLEST_BATCH = 96;

    /** When there are more, all are dropped; the collector then unloads their classes. */
    private static final int MAX_SHAPES = 512;

    private final long hotRows;
    private final int smallestBatch;
    private final Map<Shape, Entry> entries = new ConcurrentHashMap<>();
    private final LongAdder runs = new LongAdder();

    /** One shape's count of rows, and then its loop. */
    final class Entry {
        final Shape shape;
        private final AtomicLong rows = new AtomicLong();
        private volatile @Nullable Loop loop;

        private Entry(Shape shape) {
            this.shape = shape;
        }

        /** Null while kernels should do the work. Only the thread that makes the shape hot waits for its class. */
        @Nullable
        Loop loopFor(int count) {
            if (loop == null) {
                long before = rows.getAndAdd(count);
                if (before <= hotRows && before + count > hotRows) {
                    loop = LoopGenerator.generate(shape);
                }
            }
            Loop ready = loop;
            if (ready != null) {
                runs.increment();
            }
            return ready;
        }
    }

    private LoopCache(long hotRows, int smallestBatch) {
        this.hotRows = hotRows;
        this.smallestBatch = smallestBatch;
    }

    public static LoopCache forHotShapes() {
        return new LoopCache(HOT_ROWS, SMALLEST_BATCH);
    }

    /** Generates a loop for every batch, so that tests on small tables run them. */
    public static LoopCache forAllShapes() {
        return new LoopCache(0, 1);
    }

    /** How many batches generated loops have processed. */
    public long runs() {
        return runs.sum();
    }

    boolean isWorthDescribing(int count) {
        return count >= smallestBatch;
    }

    Entry entry(Shape shape) {
        if (entries.size() >= MAX_SHAPES) {
            entries.clear();
        }
        return entries.computeIfAbsent(shape, Entry::new);
    }
}
