package dev.millrace.tests.fuzz;

/**
 * A query, and how much of its answer SQL fixes.
 *
 * @param sortedColumns so many leading columns must come in H2's order
 * @param openLimit a LIMIT clause to append, which leaves open which rows it keeps; or empty
 * @param hasOpenChoices whether the order of rows may decide something inside it, so that only mode verify can judge
 */
record Question(Fragment body, int sortedColumns, String openLimit, boolean hasOpenChoices) {
    /** A query that fixes its rows, but not their order. */
    static Question of(Fragment body) {
        return new Question(body, 0, "", false);
    }

    String sql() {
        return body.sql() + openLimit;
    }

    Object[] parameters() {
        return body.parameters().toArray();
    }

    Question withBody(Fragment other) {
        return new Question(other, sortedColumns, openLimit, hasOpenChoices);
    }

    Question withoutEnding() {
        return new Question(body, 0, "", hasOpenChoices);
    }

    /** The tuning under which this can be judged. */
    Tuning adjust(Tuning tuning) {
        return hasOpenChoices
                ? new Tuning("verify", tuning.threads(), tuning.disabled(), tuning.noise(), tuning.memory())
                : tuning;
    }
}
