package dev.millrace.cli.measure;

/** One of the ways in which a query's warm runs are timed. */
public enum Entrant {
    MILLRACE("Millrace"),
    MILLRACE_ON_ONE_THREAD("Millrace on one thread"),
    DUCKDB("DuckDB"),
    DUCKDB_ON_ONE_THREAD("DuckDB on one thread");

    private final String title;

    Entrant(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    boolean isDuckDb() {
        return this == DUCKDB || this == DUCKDB_ON_ONE_THREAD;
    }
}
