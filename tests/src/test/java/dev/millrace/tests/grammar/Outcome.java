package dev.millrace.tests.grammar;

/**
 * What came of one query.
 *
 * @param inEngine whether the engine ran all of it, and gave rows that passed
 * @param detail H2's error, the reason for the route, or the difference
 */
record Outcome(Kind kind, boolean inEngine, String detail) {
    enum Kind {
        /** H2 cannot prepare the text, so it is no query. */
        REJECTED,
        SAME,
        /** The rows differ in what SQL leaves open. */
        OPEN,
        SAME_ERROR,
        /** H2 failed on a value that the answer may not need, and the engine answered. */
        OMITTED_ERROR,
        /** H2 crashed on a bug of its own. */
        NO_ORACLE,
        DIFFERENT
    }

    Outcome(Kind kind, String detail) {
        this(kind, false, detail);
    }

    /** Chance can decide between the two kinds, so a run that is to be repeatable must treat them alike. */
    boolean wasAnswered() {
        return kind == Kind.SAME || kind == Kind.OPEN;
    }
}
