package dev.millrace.planner.memo;

/** Where rows are produced. */
public enum Location {
    H2,
    ENGINE
}
