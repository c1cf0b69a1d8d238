package dev.millrace.executor.store;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Chooses the columns that a load keeps although nobody has asked for them. Most of a pass over a file goes into reading it
 * and stepping over its values, so these cost little, and spare later queries a pass each. A table's first pass keeps the
 * narrow ones. A second shows that the table is in demand, and keeps all that fit.
 */
final class SpareColumns {
    /** They take at most this share of the memory that nothing uses. */
    private static final double MEMORY_SHARE = 0.25;

    /** Per row, as a long with a NULL flag. */
    private static final int NARROW_BYTES = 9;

    private final Map<Integer, SqlType> candidates;
    private final boolean narrowOnly;
    private final long allowance;

    /** @param stored the positions that need no loading, or are loaded anyway */
    SpareColumns(TableSnapshot snapshot, Set<Integer> stored, boolean firstPass, MemoryBudget budget) {
        candidates = new TreeMap<>(snapshot.columnsAtHand());
        candidates.keySet().removeAll(stored);
        narrowOnly = firstPass;
        allowance = candidates.isEmpty() ? 0 : (long) (MEMORY_SHARE * (double) budget.unused());
        // None takes less than a byte for each row.
        if (allowance < snapshot.size()) {
            candidates.clear();
        }
    }

    /** Those to read in a first piece, which shows what each takes. */
    Map<Integer, SqlType> candidates() {
        return candidates;
    }

    long allowance() {
        return allowance;
    }

    /**
     * The positions to keep, the narrowest first.
     *
     * @param bytesPerRow of each candidate
     */
    Set<Integer> choose(Map<Integer, Double> bytesPerRow, long rows) {
        List<Map.Entry<Integer, Double>> byWidth = new ArrayList<>(bytesPerRow.entrySet());
        byWidth.sort(Map.Entry.comparingByValue());
        Set<Integer> chosen = new HashSet<>();
        double bytes = 0;
        for (Map.Entry<Integer, Double> column : byWidth) {
            bytes += column.getValue() * (double) rows;
            if (bytes <= (double) allowance && (!narrowOnly || column.getValue() <= NARROW_BYTES)) {
                chosen.add(column.getKey());
            }
        }
        return chosen;
    }
}
