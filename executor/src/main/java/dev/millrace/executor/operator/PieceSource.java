package dev.millrace.executor.operator;

import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.store.KeyRange;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.type.SqlType;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a table from H2's snapshot without storing it, for one that is too large for the budget or of which little is needed. Each thread decodes
 * a piece, pushes it and drops it. Pieces shrink where values are long.
 */
public final class PieceSource implements Source {
    private static final int BATCHES_PER_MORSEL = 4;
    /** All threads' pieces together take at most this share of the free memory. */
    private static final int MEMORY_SHARE = 4;

    private static final int SHRINKING = 8;

    private final TableSnapshot table;
    private final KeyRange range;

    /** The position in the table of the range's first row, and its number of rows. */
    private final long first;

    private final long size;
    private final int[] columns;
    private final List<SqlType> types;
    private final ExecutionContext context;
    private final long morselRows;
    private final long pieceBytes;

    /**
     * Reads the rows in a range of keys.
     *
     * @param columns positions in the table
     */
    public PieceSource(
            TableSnapshot table, KeyRange range, int[] columns, List<SqlType> types, ExecutionContext context) {
        this.table = table;
        this.range = range;
        this.first = range.from() == Long.MIN_VALUE ? 0 : table.positionOf(range.from());
        this.size = table.rowsIn(range);
        this.columns = columns;
        this.types = types;
        this.context = context;
        this.morselRows = (long) BATCHES_PER_MORSEL * context.batchSize();
        this.pieceBytes =
                context.memory().available() / MEMORY_SHARE / context.workers().threads();
    }

    /** A table that seems empty may still have rows that the session itself has written. */
    @Override
    public int morsels() {
        return Math.toIntExact(Math.max(1, (size + morselRows - 1) / morselRows));
    }

    @Override
    public IntPredicate reader(Operator output, Reservation scratch) {
        return new PieceReader(output);
    }

    private final class PieceReader implements IntPredicate {
        private final Operator output;
        private int pieceRows = context.batchSize();

        PieceReader(Operator output) {
            this.output = output;
        }

        @Override
        public boolean test(int morsel) {
            long from = morsel * morselRows;
            long end = Math.max(1, Math.min(size, from + morselRows));
            while (from < end) {
                context.token().check();
                int count = (int) Math.min(pieceRows, end - from);
                try (Reservation memory = context.memory().part(count == 1 ? Long.MAX_VALUE : pieceBytes)) {
                    RowSet rows = read(from, count, memory);
                    if (rows == null) {
                        pieceRows = Math.max(1, count / SHRINKING);
                        continue;
                    }
                    if (!new RowSetSource(rows, context.batchSize()).readAll(output, context.memory())) {
                        return false;
                    }
                    if (count == pieceRows && memory.peakBytes() < pieceBytes / 4) {
                        pieceRows = Math.min(context.batchSize(), 2 * count);
                    }
                }
                from += count;
            }
            return true;
        }

        /** Null if fewer rows should be tried. */
        private @Nullable RowSet read(long from, int count, Reservation memory) {
            KeyRange keys = new KeyRange(
                    from == 0 ? range.from() : table.keyAt(first + from),
                    from + count >= size ? range.to() : table.keyAt(first + from + count) - 1);
            try {
                RowCollector rows = new RowCollector(columns, types, table.sharesValues(), memory, context.token());
                rows.ensureCapacity(count);
                table.read(keys, rows);
                return rows.build().project(IntStream.range(0, columns.length).toArray());
            } catch (MemoryRefusedException e) {
                if (count == 1) {
                    throw e;
                }
                return null;
            }
        }
    }
}
