package dev.millrace.executor.fuse;

import dev.millrace.executor.memory.MemoryBudget;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The generated loops of one engine, and how many rows each shape without one has had. They are only softly reachable. */
public final class LoopCache implements MemoryBudget.Cache {
    /** Never has a loop. */
    public static final LoopCache NONE = new LoopCache(Long.MAX_VALUE, Integer.MAX_VALUE);

    /** Kernels take about as long for so many rows as a new class needs to become fast. */
    private static final long HOT_ROWS = 12_000_000;

    /** For fewer rows, describing the loop takes longer than it saves. */
    private static final int SMALLEST_BATCH = 96;

    /** When there are more, all are dropped; the collector then unloads their classes. */
    private static final int MAX_SHAPES = 512;

    /** The most that a shape and its class take on the heap. */
    private static final long SHAPE_BYTES = 6 << 10;

    private final long hotRows;
    private final int smallestBatch;
    private volatile SoftReference<Map<Shape, Entry>> entries = new SoftReference<>(null);
    private volatile int shapes;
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

    /** For one thread of one operator. */
    public FusedLoop newLoop() {
        return new GeneratedLoop(new LoopBuilder(this));
    }

    /** How many batches generated loops have processed. */
    public long runs() {
        return runs.sum();
    }

    @Override
    public long totalBytes() {
        return entries.refersTo(null) ? 0 : SHAPE_BYTES * shapes;
    }

    @Override
    public long idleBytes() {
        return totalBytes();
    }

    @Override
    public void evict(long bytes) {
        entries.clear();
    }

    boolean isWorthDescribing(int count) {
        return count >= smallestBatch;
    }

    synchronized Entry entry(Shape shape) {
        Map<Shape, Entry> known = entries.get();
        if (known == null || known.size() >= MAX_SHAPES) {
            known = new HashMap<>();
            entries = new SoftReference<>(known);
        }
        Entry entry = known.computeIfAbsent(shape, Entry::new);
        shapes = known.size();
        return entry;
    }

    /** Makes its classes count against the budget. */
    public void countIn(MemoryBudget budget) {
        budget.register(this);
    }
}
