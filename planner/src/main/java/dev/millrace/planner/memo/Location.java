package dev.millrace.planner.memo;

/** Where rows are produced. */
enum Location {
    H2,
    ENGINE
}
