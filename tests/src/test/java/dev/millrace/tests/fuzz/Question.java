package dev.millrace.tests.fuzz;

/**
 * A query, and how much of its answer SQL fixes.
 *
 * @param sortedColumns so many leading columns must come in H2's order
 * @param openLimit a LIMIT clause to append, which leaves open which rows it keeps; or empty
 * @param maxRows for {@link java.sql.Statement#setMaxRows}; 0 for no limit
 */
record Question(Fragment body, int sortedColumns, String openLimit, int maxRows) {
    Question(Fragment body, int sortedColumns, String openLimit) {
        this(body, sortedColumns, openLimit, 0);
    }

    /** A query that fixes its rows, but not their order. */
    static Question of(Fragment body) {
        return new Question(body, 0, "");
    }

    String sql() {
        return body.sql() + openLimit;
    }

    Object[] parameters() {
        return body.parameters().toArray();
    }

    Question withBody(Fragment other) {
        return new Question(other, sortedColumns, openLimit, maxRows);
    }

    Question withoutEnding() {
        return of(body);
    }
}
