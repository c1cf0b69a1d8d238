package dev.millrace.driver.h2.storage;

import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.store.KeyRange;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.planner.catalog.ColumnPart;
import org.jspecify.annotations.Nullable;

/** Puts the rows of leaves into a collector, column by column. */
final class LeafDecoder {
    private final LeafReader leaf;
    private final RowCollector into;

    /** Null for the row keys. */
    private final @Nullable ColumnDecoder[] columns;

    LeafDecoder(LeafReader leaf, RowCollector into) {
        this.leaf = leaf;
        this.into = into;
        this.columns = new ColumnDecoder[into.columns().length];
        for (int place = 0; place < columns.length; place++) {
            columns[place] = into.columns()[place] == ColumnPart.ROW_KEY ? null : ColumnDecoder.of(into, place);
        }
    }

    /** Adds the rows of a leaf that lie within the range, or else nothing. See {@link LeafReader#open}. */
    boolean tryRead(long[] positions, int index, KeyRange range) {
        if (!leaf.open(positions, index) || !leaf.locate(leaf.count())) {
            return false;
        }
        int from = leaf.keysBelow(range.from());
        int to = range.to() == Long.MAX_VALUE ? leaf.count() : leaf.keysBelow(range.to() + 1);
        int first = into.size();
        try {
            into.addRows(leaf.keys(), from, to - from);
            for (int place = 0; place < columns.length; place++) {
                ColumnDecoder column = columns[place];
                if (column == null) {
                    System.arraycopy(leaf.keys(), from, into.longs(place), first, to - from);
                } else {
                    column.decode(leaf, from, to, first);
                }
            }
            return true;
        } catch (MemoryRefusedException | QueryCancelledException stop) {
            throw stop;
        } catch (RuntimeException unexpected) {
            // H2's reader has the last word on what is wrong.
            into.truncate(first);
            return false;
        }
    }
}
