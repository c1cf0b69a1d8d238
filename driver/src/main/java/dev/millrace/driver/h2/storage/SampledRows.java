package dev.millrace.driver.h2.storage;

import dev.millrace.driver.h2.H2Internals;
import dev.millrace.driver.h2.value.H2Values;
import dev.millrace.driver.h2.value.LargeObject;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.planner.catalog.ColumnPart;
import dev.millrace.planner.type.SqlType;
import org.h2.mvstore.Page;
import org.h2.result.SearchRow;
import org.h2.value.Value;
import org.h2.value.ValueLob;
import org.h2.value.ValueNull;
import org.h2.value.VersionedValue;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a table, in its latest state, for estimates. Of a row in a saved leaf it keeps the bytes, so that each further
 * column costs no second reading of the leaves.
 */
public final class SampledRows {
    /** Longer rows are looked up by their keys, as are those that H2 has in memory. */
    private static final int MAX_ROW_BYTES = 512;

    private static final int ARRAY_BYTES = 24;
    private static final int MAX_SAMPLED_LENGTH = 256;

    private final long[] keys;
    private final byte[][] rows;
    private @Nullable RowFormat format;
    private int size;
    private long keptBytes;

    /** @param positions ascending; those beyond the table are left out */
    public SampledRows(StoredTable table, long[] positions) {
        keys = new long[positions.length];
        rows = new byte[positions.length][];
        table.pinned(() -> {
            take(table.rows().getRootPage(), 0, positions, LeafReader.of(table.rows()));
            return this;
        });
    }

    private SampledRows(long[] keys) {
        this.keys = keys;
        this.rows = new byte[keys.length][];
        this.size = keys.length;
    }

    /** The rows with these keys, which need not exist. */
    public static SampledRows withKeys(long[] keys) {
        return new SampledRows(keys);
    }

    public int size() {
        return size;
    }

    /** An estimate of what it takes on the heap. */
    public long bytes() {
        return keptBytes + 2L * Long.BYTES * keys.length;
    }

    /** One column, with long strings cut; NULL where a row is gone or another value is huge. */
    public @Nullable Object[] values(StoredTable table, int position, SqlType type) {
        return table.pinned(() -> {
            @Nullable Object[] values = new Object[size];
            for (int index = 0; index < size; index++) {
                values[index] = position == ColumnPart.ROW_KEY
                        ? (Object) keys[index]
                        : shortened(sampled(value(table, index, ColumnPart.columnAt(position)), position, type));
            }
            return values;
        });
    }

    /** Takes the rows at the next positions that lie in a page, whose first row has the position {@code first}. */
    private void take(Page<Long, ?> page, long first, long[] positions, @Nullable LeafReader leaf) {
        if (page.isLeaf()) {
            for (; isNextBelow(first + page.getKeyCount(), positions); size++) {
                keys[size] = page.getKey((int) (positions[size] - first));
            }
            return;
        }
        long start = first;
        for (int child = 0;
                child <= page.getKeyCount() && isNextBelow(first + page.getTotalCount(), positions);
                child++) {
            long count = H2Internals.childCount(page, child);
            if (isNextBelow(start + count, positions)
                    && !(leaf != null
                            && leaf.open(H2Files.savedLeaves(page, child, child), 0)
                            && leaf.count() == count
                            && takeBytes(leaf, start, positions))) {
                take(page.getChildPage(child), start, positions, leaf);
            }
            start += count;
        }
    }

    private boolean takeBytes(LeafReader leaf, long first, long[] positions) {
        int end = size;
        while (end < positions.length && positions[end] < first + leaf.count()) {
            end++;
        }
        if (!leaf.locate((int) (positions[end - 1] - first) + 1)) {
            return false;
        }
        format = leaf.format();
        for (; size < end; size++) {
            int row = (int) (positions[size] - first);
            int from = leaf.starts()[row * leaf.stride()];
            int length = leaf.starts()[(row + 1) * leaf.stride() - 1] - from;
            keys[size] = leaf.keys()[row];
            if (length <= MAX_ROW_BYTES) {
                rows[size] = new byte[length + PageBytes.PADDING];
                System.arraycopy(leaf.bytes().array(), from, rows[size], 0, length);
                keptBytes += ARRAY_BYTES + length;
            }
        }
        return true;
    }

    private boolean isNextBelow(long position, long[] positions) {
        return size < positions.length && positions[size] < position;
    }

    private Value value(StoredTable table, int index, int column) {
        if (format == null || rows[index] == null) {
            VersionedValue<SearchRow> entry = table.rows().get(keys[index]);
            SearchRow row = entry == null ? null : entry.getCurrentValue();
            return row == null ? ValueNull.INSTANCE : row.getValue(column);
        }
        PageBytes in = new PageBytes();
        int[] starts = new int[format.columnCount() + 1];
        in.reset(rows[index], 0);
        format.locate(in, starts, 0);
        in.moveTo(starts[column]);
        return format.read(in, column);
    }

    private static @Nullable Object sampled(Value value, int position, SqlType type) {
        if (!(value instanceof ValueLob large)) {
            return H2Values.fromH2(value, type);
        }
        return switch (ColumnPart.at(position)) {
            case VALUE -> H2Values.wrap(LargeObject.sampled(large, MAX_SAMPLED_LENGTH));
            case TEXT -> LargeObject.sampled(large, MAX_SAMPLED_LENGTH).getString();
            case LENGTH -> large.charLength();
        };
    }

    /** A sample is reserved before it is read, so its size must not depend on the data. */
    private static @Nullable Object shortened(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length() > MAX_SAMPLED_LENGTH ? text.substring(0, MAX_SAMPLED_LENGTH) : text;
        }
        return ObjectVector.sizeOf(value) > 2L * MAX_SAMPLED_LENGTH ? null : value;
    }
}
