package dev.millrace.executor.spill;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.ResultRows;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's rows in a file of their own. One block at a time is on the heap. */
public final class SpooledResult implements ResultRows {
    private final SpillFile file;
    private final Spool rows;
    private final List<Symbol> columns;
    private RowSet current = new RowSet(new Vector[0], 0);
    private long currentStart;

    /** @param file that of the rows, which this now owns */
    public SpooledResult(SpillFile file, Spool rows, List<Symbol> columns) {
        if (rows.size() > Integer.MAX_VALUE) {
            throw new UnsupportedQueryException("not supported by the engine: a result of " + rows.size() + " rows");
        }
        this.file = file;
        this.rows = rows;
        this.columns = columns;
    }

    @Override
    public int size() {
        return (int) rows.size();
    }

    @Override
    public @Nullable Object value(int row, int column) {
        if (row < currentStart || row >= currentStart + current.size()) {
            int block = rows.blockAt(row);
            current = rows.read(block, columns);
            currentStart = rows.start(block);
        }
        return current.column(column).get((int) (row - currentStart));
    }

    @Override
    public RowSet onHeap(Reservation memory) {
        return rows.load(columns, memory);
    }

    @Override
    public void release() {
        file.close();
    }

    /** What the rows would take of the heap if they stayed there. */
    public static long heapBytes(RowSet rows) {
        return BlockCodec.heapBytes(rows);
    }
}
