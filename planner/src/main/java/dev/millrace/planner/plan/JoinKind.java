package dev.millrace.planner.plan;

/** What a join makes of the matches of each left row. A RIGHT JOIN is bound as a LEFT one with its inputs swapped. */
public enum JoinKind {
    INNER,
    /** Like INNER, but a left row without a match is kept and padded with NULLs. */
    LEFT,
    /** The left rows that have a match. */
    SEMI,
    /** The left rows that have none. */
    ANTI,
    /** All left rows, with a column that tells whether there is a match. It is never NULL. */
    MARK;

    public boolean outputsRight() {
        return this == INNER || this == LEFT;
    }

    /** Whether a left row without a match has no effect on the result. */
    public boolean dropsUnmatchedLeft() {
        return this == INNER || this == SEMI;
    }
}
