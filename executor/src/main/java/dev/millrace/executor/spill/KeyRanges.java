package dev.millrace.executor.spill;

import dev.millrace.executor.evaluate.Evaluator;
import dev.millrace.executor.evaluate.ExpressionCompiler;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.SqlType;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Deals rows out so that equal keys end up together, each part in the order of the input. The parts are ranges between
 * sampled keys. Unlike a hash, that works for every type that H2 can compare, and gives a frequent key a part to itself.
 */
public final class KeyRanges {
    private static final int MIN_PARTS = 3;
    private static final int MAX_PARTS = 32;
    /** Each part gathers a block, and these take at most this share of the free memory. */
    private static final int BUFFER_SHARE = 6;

    private static final int SAMPLED_BLOCKS = 64;
    private static final int SAMPLES_PER_PART = 16;
    /** Long keys are sampled more sparsely, to take about this share of the free memory at most. */
    private static final int SAMPLE_SHARE = 16;

    private final ExecutionContext context;
    private final SpillFile file;
    private final RowOrder order;
    /** Sorted. Part i ends with bound i, unless the next bound is the same key, which then has that part to itself. */
    private final RowSet bounds;

    private final boolean[] singleKey;

    /**
     * Ranges that divide the rows about evenly. Unless all keys are equal, no part gets them all.
     *
     * @param rows at least one
     * @param file receives the parts
     * @param context its memory holds the bounds
     */
    public KeyRanges(
            Spool rows, List<? extends Scalar> keys, long wantedParts, SpillFile file, ExecutionContext context) {
        this.file = file;
        this.context = context;
        this.order = new RowOrder(IntStream.range(0, keys.size())
                .mapToObj(index -> {
                    SqlType type = keys.get(index).type();
                    return new SortColumn(index, false, true, context.host().order(type), type.kind());
                })
                .toList());
        long affordable = context.memory().available() / BUFFER_SHARE / file.blockBytes();
        int parts = (int) Math.max(MIN_PARTS, Math.min(MAX_PARTS, Math.min(affordable, wantedParts)));
        RowSet sample = sample(rows, keys, parts);
        int[] sorted = new RowSorter(sample, order.keys()).sort(sample.size(), context.memory(), context.workers());
        int[] picked = IntStream.range(1, parts)
                .map(part -> sorted[part * sample.size() / parts])
                .toArray();
        this.bounds = sample.reordered(picked, picked.length, context.memory());
        this.singleKey = new boolean[parts + 1];
        for (int part = 1; part < bounds.size(); part++) {
            singleKey[part] = order.compare(bounds, part - 1, bounds, part) == 0;
        }
    }

    /** Whether a part can hold only one key, and so cannot be divided again. */
    public boolean isSingleKey(int part) {
        return singleKey[part];
    }

    /** One spool for each range. The keys are the sampled ones, or others that compare directly with them. */
    public List<Spool> split(Spool rows, List<? extends Scalar> keys) {
        try (Reservation scratch = context.memory().part()) {
            return split(rows, keys, scratch);
        }
    }

    private List<Spool> split(Spool rows, List<? extends Scalar> keys, Reservation scratch) {
        List<Symbol> layout = rows.layout();
        Function<Batch, RowSet> keysOf = evaluator(keys, layout, scratch);
        List<SpoolWriter> writers = Stream.generate(() -> new SpoolWriter(file, layout.size(), context.memory()))
                .limit(bounds.size() + 1L)
                .toList();
        scratch.reserve((long) Integer.BYTES * writers.size() * context.batchSize());
        int[][] listed = new int[writers.size()][context.batchSize()];
        BatchSelector selector = new BatchSelector(scratch);
        rows.source(layout, context.memory())
                .readAll(
                        batch -> {
                            context.token().check();
                            RowSet values = keysOf.apply(batch);
                            int[] counts = new int[writers.size()];
                            for (int row = 0; row < batch.size(); row++) {
                                int part = partOf(values, row);
                                listed[part][counts[part]++] = row;
                            }
                            for (int part = 0; part < counts.length; part++) {
                                if (counts[part] > 0) {
                                    writers.get(part)
                                            .append(selector.filter(batch, listed[part], counts[part]), counts[part]);
                                }
                            }
                            return true;
                        },
                        scratch);
        return Lists.map(writers, writer -> new Spool(file, layout, writer.finish()));
    }

    private int partOf(RowSet keys, int row) {
        int part = order.search(bounds, 0, keys, row, false);
        return singleKey[part + 1] && order.compare(bounds, part + 1, keys, row) == 0 ? part + 1 : part;
    }

    private RowSet sample(Spool rows, List<? extends Scalar> keys, int parts) {
        long affordable = context.memory().available() / SAMPLE_SHARE / (rows.heapBytes() / rows.size() + 1);
        int samples = (int) Math.max(1, Math.min(affordable, (long) SAMPLES_PER_PART * parts));
        int blocks = Math.min(samples, Math.min(SAMPLED_BLOCKS, rows.blockCount()));
        List<Symbol> layout = List.copyOf(Scalars.symbols(keys));
        Function<Batch, RowSet> keysOf = evaluator(keys, layout, context.memory());
        RowSetBuilder sample = new RowSetBuilder(keys.size(), context.memory());
        SplittableRandom random = new SplittableRandom(rows.size());
        for (int index = 0; index < blocks; index++) {
            context.token().check();
            RowSet block = rows.read(rows.blockAt((2L * index + 1) * rows.size() / (2L * blocks)), layout);
            int[] picked = random.ints(Math.min(block.size(), samples / blocks), 0, block.size())
                    .toArray();
            sample.append(keysOf.apply(block.batch(picked, picked.length, BatchSelector.newBuffers(layout.size()))), 0);
        }
        return sample.build();
    }

    private Function<Batch, RowSet> evaluator(List<? extends Scalar> keys, List<Symbol> layout, Reservation scratch) {
        ExpressionCompiler compiler = new ExpressionCompiler(layout, context.forEvaluators(scratch));
        List<Evaluator> evaluators = Lists.map(keys, compiler::compile);
        return batch ->
                new RowSet(evaluators.stream().map(key -> key.evaluate(batch)).toArray(Vector[]::new), batch.size());
    }
}
