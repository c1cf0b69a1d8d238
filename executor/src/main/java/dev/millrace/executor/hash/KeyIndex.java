package dev.millrace.executor.hash;

/** Finds the number of a key among a fixed set. It is safe to read from several threads. */
interface KeyIndex {

    /**
     * Looks up a batch of keys, given as one array per column.
     *
     * @param rows receives the positions of those that are present, in order
     * @param ids receives the number of each of those
     * @return how many are present
     */
    int find(long[][] keys, int count, int[] rows, int[] ids);
}
