package dev.millrace.executor.store;

/** How far loads have come: they have read so many of their tables' rows. */
public record LoadProgress(long rowsRead, long rows) {
    static final LoadProgress NONE = new LoadProgress(0, 0);

    LoadProgress plus(LoadProgress other) {
        return new LoadProgress(rowsRead + other.rowsRead, rows + other.rows);
    }
}
