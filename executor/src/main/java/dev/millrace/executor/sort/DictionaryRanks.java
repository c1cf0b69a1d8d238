package dev.millrace.executor.sort;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.type.TypeKind;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers the entries of a dictionary in their order, so that codes can be compared without their values. */
public final class DictionaryRanks {
    /** What sorting the entries takes for each. */
    private static final int SORTING_BYTES = 32;

    private DictionaryRanks() {}

    /**
     * The same as {@link #of} for one who is about to make so many comparisons; null while those of all queries together
     * have not been worth a sort.
     */
    public static int @Nullable [] ifWorthIt(
            StringDictionary dictionary,
            int comparisons,
            Comparator<Object> order,
            TypeKind kind,
            Reservation memory,
            CancelToken token) {
        int[] kept = dictionary.keptRanks(kind);
        return kept == null
                        && dictionary.needsRanksAfter(comparisons)
                        && memory.available() / 2 > (long) SORTING_BYTES * dictionary.size()
                ? of(dictionary, order, kind, memory, new Workers(1, token))
                : kept;
    }

    /**
     * By code, from 0. Entries that the order finds equal, as CHAR's does with other padding, share a rank. The dictionary keeps
     * the result, so only the first call after it has grown has to sort.
     */
    public static int[] of(
            StringDictionary dictionary, Comparator<Object> order, TypeKind kind, Reservation memory, Workers workers) {
        int[] kept = dictionary.keptRanks(kind);
        if (kept != null) {
            return kept;
        }
        try (Reservation scratch = memory.part()) {
            int[] ranks = scratch.ints(dictionary.size());
            RowSet entries = new RowSet(new Vector[] {new ObjectVector(dictionary.entries())}, ranks.length);
            RowSorter sorter = new RowSorter(entries, List.of(new SortColumn(0, false, true, order, kind)));
            int[] codes = sorter.sort(ranks.length, scratch, workers);
            boolean distinct = dictionary.hasDistinctValues(kind);
            for (int place = 2; place < codes.length; place++) {
                workers.token().checkAt(place);
                boolean differs = distinct || sorter.compare(codes[place - 1], codes[place]) != 0;
                ranks[codes[place]] = ranks[codes[place - 1]] + (differs ? 1 : 0);
            }
            dictionary.keepRanks(kind, ranks);
            return ranks;
        }
    }
}
