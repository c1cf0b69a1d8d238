package dev.millrace.executor.spill;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.Operator;
import dev.millrace.executor.operator.Source;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Rows in a fixed order, as blocks of a {@link SpillFile}. They can be read any number of times while it is open. */
public final class Spool {
    private final SpillFile file;
    private final List<Symbol> stored;
    private final List<SpillFile.Block> blocks;
    /** The number of each block's first row, and then that of the row after the last. */
    private final long[] starts;

    private final @Nullable Symbol rowNumber;

    Spool(SpillFile file, List<Symbol> stored, List<SpillFile.Block> blocks) {
        this(file, stored, blocks, new long[blocks.size() + 1], null);
        for (int block = 0; block < blocks.size(); block++) {
            starts[block + 1] = starts[block] + blocks.get(block).rows();
        }
    }

    private Spool(
            SpillFile file,
            List<Symbol> stored,
            List<SpillFile.Block> blocks,
            long[] starts,
            @Nullable Symbol rowNumber) {
        this.file = file;
        this.stored = stored;
        this.blocks = blocks;
        this.starts = starts;
        this.rowNumber = rowNumber;
    }

    /** With one more column, which numbers the rows from 0. Sorting by it undoes any later reordering. */
    public Spool numbered(Symbol column) {
        return new Spool(file, stored, blocks, starts, column);
    }

    /** Some adjacent blocks, whose rows keep their numbers. */
    public Spool blocks(int from, int to) {
        return new Spool(file, stored, blocks.subList(from, to), Arrays.copyOfRange(starts, from, to + 1), rowNumber);
    }

    public List<Symbol> layout() {
        return rowNumber == null ? stored : Lists.append(stored, rowNumber);
    }

    public long size() {
        return starts[blocks.size()] - starts[0];
    }

    public int blockCount() {
        return blocks.size();
    }

    /** The heap that all rows would take. */
    public long heapBytes() {
        return blocks.stream().mapToLong(SpillFile.Block::heapBytes).sum();
    }

    /** All rows, a block to a morsel. */
    public Source source(List<Symbol> columns, Reservation memory) {
        return source(columns, 0, size(), memory);
    }

    /** The rows at the positions from one up to, but without, another. */
    public Source source(List<Symbol> columns, long from, long to, Reservation memory) {
        long end = Math.min(to, size());
        int first = from < end ? blockAt(from) : 0;
        int count = from < end ? blockAt(end - 1) - first + 1 : 0;
        return new Source() {
            @Override
            public int morsels() {
                return count;
            }

            @Override
            public IntPredicate reader(Operator output, Reservation scratch) {
                VectorBuffer[] buffers = BatchSelector.newBuffers(columns.size(), scratch);
                return morsel -> {
                    int block = first + morsel;
                    try (Reservation held = memory.part()) {
                        held.reserve(heapBytes(block));
                        RowSet rows = read(block, columns);
                        int skipped = (int) Math.max(0, from - start(block));
                        return output.push(rows.batch(
                                skipped, (int) Math.min(rows.size(), end - start(block)) - skipped, buffers));
                    }
                };
            }
        };
    }

    /** A copy of all rows on the heap. */
    public RowSet load(List<Symbol> columns, Reservation memory) {
        RowSetBuilder rows = new RowSetBuilder(columns.size(), memory);
        for (int block = 0; block < blocks.size(); block++) {
            rows.append(read(block, columns), Reservation.grownCapacity(0, size()));
        }
        return rows.build();
    }

    /** Empties a spool that will not be read again, so that the list of its blocks takes no more memory. */
    public void discard() {
        blocks.forEach(file::forget);
        blocks.clear();
    }

    /** The position of a block's first row. */
    long start(int block) {
        return starts[block] - starts[0];
    }

    /** The block that has the row at a position. */
    int blockAt(long position) {
        int found = Arrays.binarySearch(starts, starts[0] + position);
        return found >= 0 ? found : -found - 2;
    }

    long heapBytes(int block) {
        return blocks.get(block).heapBytes();
    }

    /** The caller reserves {@link #heapBytes(int)}. */
    RowSet read(int block, List<Symbol> columns) {
        int count = blocks.get(block).rows();
        Vector[] vectors = file.read(blocks.get(block), ExecutionContext.positions(columns, stored));
        for (int column = 0; column < vectors.length; column++) {
            if (rowNumber != null && rowNumber.equals(columns.get(column))) {
                long[] numbers =
                        LongStream.range(starts[block], starts[block + 1]).toArray();
                vectors[column] =
                        new LongVector(LongCodec.INTEGER, numbers, null, null, numbers[0], numbers[count - 1]);
            }
        }
        return new RowSet(vectors, count);
    }
}
