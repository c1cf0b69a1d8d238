package dev.millrace.tests.fuzz;

/**
 * A query, and how much of its answer SQL fixes.
 *
 * @param sortedColumns so many leading columns must come in H2's order
 * @param openLimit a LIMIT clause to append, which leaves open which rows it keeps; or empty
 */
record Question(Fragment body, int sortedColumns, String openLimit) {
    String sql() {
        return body.sql() + openLimit;
    }

    Object[] parameters() {
        return body.parameters().toArray();
    }
}
