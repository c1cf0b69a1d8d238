package dev.millrace.tests.fuzz;

/**
 * What came of one query.
 *
 * @param detail the reason for the route, or what went wrong
 */
record Verdict(Kind kind, String route, String detail) {
    static final Verdict NO_ORACLE = new Verdict(Kind.NO_ORACLE, "", "");

    enum Kind {
        SAME,
        /** The answers differ only in which of two equal values, such as 1.0 and 1.00, stands for both. */
        EQUAL_VALUES,
        /** The answers differ only in columns whose values SQL leaves open. */
        SAME_FIXED_COLUMNS,
        /** The answers differ, and an open choice may decide which rows there are. */
        OPEN_ROWS,
        SAME_ERROR,
        /** H2 failed on values, and gives the engine's answer whatever stands in for them. */
        UNNEEDED_ERROR,
        /** The engine answered, and H2 failed on a value for which nothing can stand in, or that an open choice avoids. */
        UNDECIDED_ERROR,
        /** H2 crashed or was too slow, so there is nothing to compare. */
        NO_ORACLE,
        WRONG_ROWS,
        WRONG_ORDER,
        WRONG_METADATA,
        WRONG_ERROR,
        /** H2 failed on a value that the answer needs, and the engine answered. */
        LOST_ERROR,
        /** The engine makes an open choice differently on one thread and on several. */
        DEPENDS_ON_THREADS,
        /** A wrong answer or a false alarm. */
        REPORTED_BY_VERIFY,
        INTERNAL_ERROR;

        boolean comparedRows() {
            return compareTo(SAME_FIXED_COLUMNS) <= 0;
        }

        boolean isOpen() {
            return this == SAME_FIXED_COLUMNS || this == OPEN_ROWS;
        }

        boolean isFailure() {
            return compareTo(WRONG_ROWS) >= 0;
        }
    }
}
