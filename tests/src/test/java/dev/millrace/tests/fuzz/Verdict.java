package dev.millrace.tests.fuzz;

/**
 * What came of one query.
 *
 * @param detail the reason for the route, or what went wrong
 */
record Verdict(Kind kind, String route, String detail) {
    enum Kind {
        SAME,
        /** The answers differ only in which of two equal values, such as 1.0 and 1.00, stands for both. */
        EQUAL_VALUES,
        SAME_ERROR,
        /** H2 failed on a value, and the engine answered. That is allowed if the answer does not need the value. */
        OMITTED_ERROR,
        /** H2 crashed or was too slow, so there is nothing to compare. */
        NO_ORACLE,
        WRONG_ROWS,
        WRONG_ORDER,
        WRONG_METADATA,
        WRONG_ERROR,
        INTERNAL_ERROR;

        boolean isFailure() {
            return compareTo(WRONG_ROWS) >= 0;
        }
    }
}
