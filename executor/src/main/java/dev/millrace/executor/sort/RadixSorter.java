package dev.millrace.executor.sort;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Chunks;
import dev.millrace.executor.task.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A stable radix sort of row numbers by a {@link NormalizedKey}, from the most significant bits on. The calling thread splits
 * the rows until the ranges are small, and all threads then share those. Rows that the key leaves tied are compared.
 */
final class RadixSorter {
    private static final int INSERTION_LIMIT = 24;
    private static final int MAX_DIGIT_BITS = 11;

    /** Rows that agree in so many words are compared instead, which bounds the recursion. */
    private static final int MAX_WORDS = 32;

    private static final int MIN_SHARED_ROWS = 8192;
    private static final int RANGES_PER_THREAD = 4;

    private final RowSorter comparisons;
    private final NormalizedKey key;
    private final Workers workers;
    private final Workers oneThread;
    private final int[] rows;
    private final long[] words;
    private final int[] spareRows;
    private final long[] spareWords;
    private final int largestTask;
    private final List<Runnable> tasks = new ArrayList<>();

    /** A word of the key: its stretch, its offset in that, and how many words came before. */
    private record Place(int stretch, int offset, int depth) {}

    /** @param rows receives the result */
    RadixSorter(RowSorter comparisons, NormalizedKey key, int[] rows, Reservation scratch, Workers workers) {
        this.comparisons = comparisons;
        this.key = key;
        this.workers = workers;
        this.oneThread = workers.atMost(1);
        this.rows = rows;
        this.words = scratch.longs(rows.length);
        this.spareRows = scratch.ints(rows.length);
        this.spareWords = scratch.longs(rows.length);
        this.largestTask = workers.threads() == 1
                ? Integer.MAX_VALUE
                : Math.max(MIN_SHARED_ROWS, rows.length / workers.threads() / RANGES_PER_THREAD);
    }

    void sort() {
        Arrays.setAll(rows, row -> row);
        sortFrom(new Place(0, 0, 0), 0, rows.length);
        workers.forEach(tasks.size(), task -> tasks.get(task).run());
    }

    /** Sorts rows that agree in all words before one. */
    private void sortFrom(Place place, int from, int to) {
        boolean exhausted = place.stretch() == key.stretches().size();
        if (exhausted || place.depth() > MAX_WORDS) {
            int firstKey = exhausted ? key.coveredKeys() : 0;
            if (firstKey < comparisons.keyCount()) {
                new MergeSorter(
                                (left, right) -> comparisons.compareFrom(firstKey, left, right),
                                isLarge(from, to) ? workers : oneThread)
                        .sort(rows, spareRows, from, to);
            }
            return;
        }
        KeyWords stretch = key.stretches().get(place.stretch());
        if (!isLarge(from, to)) {
            stretch.write(rows, from, to, place.offset(), words);
        } else if (stretch instanceof KeyWords.Characters) {
            // All rows of the range must have words of the same form, so it is not divided.
            workers.token().check();
            stretch.write(rows, from, to, place.offset(), words);
        } else {
            new Chunks(workers, largestTask)
                    .forEach(
                            to - from,
                            (start, end) -> stretch.write(rows, from + start, from + end, place.offset(), words));
        }
        sortByWords(place, from, to);
    }

    private void sortByWords(Place place, int from, int to) {
        if (to - from <= INSERTION_LIMIT) {
            insertionSort(from, to);
            sortTies(place, from, to);
            return;
        }
        if (to - from >= MIN_SHARED_ROWS / RANGES_PER_THREAD || from % INSERTION_LIMIT == 0) {
            workers.token().check();
        }
        long min = words[from];
        long max = min;
        boolean ascending = true;
        for (int index = from + 1; index < to; index++) {
            ascending &= words[index - 1] <= words[index];
            min = Math.min(min, words[index]);
            max = Math.max(max, words[index]);
        }
        if (min == max) {
            sortFrom(after(place, min), from, to);
        } else if (ascending && (!isLarge(from, to) || isLast(place))) {
            sortTies(place, from, to);
        } else {
            sortBuckets(place, from, distribute(from, to, min, max), isLarge(from, to));
        }
    }

    private void sortBuckets(Place place, int from, int[] ends, boolean shared) {
        int start = from;
        for (int end : ends) {
            int first = start;
            if (shared && end - start > 1 && !isLarge(start, end)) {
                tasks.add(() -> sortByWords(place, first, end));
            } else if (end - start > 1) {
                sortByWords(place, start, end);
            }
            start = end;
        }
    }

    /** Moves the rows into buckets by the leading bits of their distance from the least word, and returns where those end. */
    private int[] distribute(int from, int to, long min, long max) {
        int digitBits = Math.min(MAX_DIGIT_BITS, Integer.SIZE - 2 - Integer.numberOfLeadingZeros(to - from));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - digitBits);
        int[] next = new int[(int) ((max - min) >>> shift) + 1];
        for (int index = from; index < to; index++) {
            next[(int) ((words[index] - min) >>> shift)]++;
        }
        for (int bucket = 0, start = from; bucket < next.length; bucket++) {
            int count = next[bucket];
            next[bucket] = start;
            start += count;
        }
        for (int index = from; index < to; index++) {
            int target = next[(int) ((words[index] - min) >>> shift)]++;
            spareWords[target] = words[index];
            spareRows[target] = rows[index];
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareRows, from, rows, from, to - from);
        return next;
    }

    private void insertionSort(int from, int to) {
        for (int next = from + 1; next < to; next++) {
            int row = rows[next];
            long word = words[next];
            int position = next;
            for (; position > from && word < words[position - 1]; position--) {
                rows[position] = rows[position - 1];
                words[position] = words[position - 1];
            }
            rows[position] = row;
            words[position] = word;
        }
    }

    /** Sorts each run of equal words by what follows them. */
    private void sortTies(Place place, int from, int to) {
        for (int start = isLast(place) ? to : from; start < to; ) {
            int end = start + 1;
            while (end < to && words[end] == words[start]) {
                end++;
            }
            if (end - start > 1) {
                workers.token().checkAt(start + 1);
                sortFrom(after(place, words[start]), start, end);
            }
            start = end;
        }
    }

    private Place after(Place place, long word) {
        int offset = key.stretches().get(place.stretch()).next(word, place.offset());
        return offset == KeyWords.END
                ? new Place(place.stretch() + 1, 0, place.depth() + 1)
                : new Place(place.stretch(), offset, place.depth() + 1);
    }

    /** Whether rows with equal words here are sure to be tied. */
    private boolean isLast(Place place) {
        return place.stretch() == key.stretches().size() - 1
                && key.coveredKeys() == comparisons.keyCount()
                && !(key.stretches().get(place.stretch()) instanceof KeyWords.Characters);
    }

    /** Only the calling thread meets such a range. */
    private boolean isLarge(int from, int to) {
        return to - from > largestTask;
    }
}
