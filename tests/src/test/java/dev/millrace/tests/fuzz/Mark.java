package dev.millrace.tests.fuzz;

/** What the generator tells the judge about a {@link Fragment}. */
enum Mark {
    /** SQL lets the order of rows decide its outcome. */
    OPEN,
    /** An item of a select list. */
    ITEM,
    /** A query whose columns decide which rows it has, by DISTINCT or a set operation. */
    COMPARES_ROWS,
    /** The SELECT whose items become the answer's columns, and do nothing else. */
    RESULT
}
