package dev.millrace.planner.memo;

/** Where rows are. */
enum Location {
    H2,
    ENGINE,
    /** In the application's result set. Only the top group is asked for this. */
    CLIENT
}
