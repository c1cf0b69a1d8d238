package dev.millrace.executor.store;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds the index of one version of a column. It is built only after scans that it would have spared have taken about
 * as long as building does, so a column that keeps changing, or is seldom searched, never pays for one.
 */
final class IndexSlot {
    private static final int SCANS_BEFORE_BUILDING = 4;

    /** An index is a luxury, and takes at most this share of the free memory. */
    private static final int MEMORY_SHARE = 8;

    private volatile @Nullable ColumnIndex index;
    private double scans;
    private double scansNeeded = SCANS_BEFORE_BUILDING;

    long bytes() {
        ColumnIndex built = index;
        return built == null ? 0 : built.bytes();
    }

    /**
     * The index of a column that the caller has pinned, if it has one or now deserves one.
     *
     * @param scannedShare how much of the column the caller would read without
     */
    Optional<ColumnIndex> request(
            StoredColumn column, int[] segmentStarts, double scannedShare, MemoryBudget budget, CancelToken token) {
        if (index == null
                && isDue(scannedShare)
                && isIndexable(column)
                && MEMORY_SHARE * ColumnIndex.mostBytes(segmentStarts[segmentStarts.length - 1])
                        <= budget.available()) {
            try {
                try (Reservation memory = new Reservation(budget)) {
                    index = new ColumnIndex(column.segments(), segmentStarts, column.zones(), memory, token);
                }
                // From here on the index counts as a part of the column, which a pin charges in full.
                column.pin(budget);
                column.unpin(budget);
            } catch (MemoryRefusedException e) {
                index = null;
            }
        }
        return Optional.ofNullable(index);
    }

    /** True for one caller. Should its attempt be refused or cancelled, the next comes after twice as many scans. */
    private synchronized boolean isDue(double scannedShare) {
        scans += scannedShare;
        if (scans < scansNeeded) {
            return false;
        }
        scans = 0;
        scansNeeded *= 2;
        return true;
    }

    private static boolean isIndexable(StoredColumn column) {
        return column.zones().min() <= column.zones().max()
                && column.segments().stream()
                        .allMatch(segment -> segment instanceof LongSegment longs
                                && longs.codec().scale() == 0);
    }
}
