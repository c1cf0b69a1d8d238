package dev.millrace.executor.store;

/**
 * One stored column, as SHOW MILLRACE CACHE lists it.
 *
 * @param position in its table; -1 for the row keys
 * @param hits the queries that found it current
 * @param refreshes how often it was patched or loaded again
 */
public record ColumnUsage(int position, long rows, long bytes, String encoding, long hits, long refreshes) {}
