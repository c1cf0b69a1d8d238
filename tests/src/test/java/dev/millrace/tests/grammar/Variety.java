package dev.millrace.tests.grammar;

/**
 * How a query is filled in around its goal.
 *
 * @param isRandom otherwise each choice falls on the first alternative
 * @param nestings how many nested forms it may have
 */
record Variety(boolean isRandom, int nestings) {
    /** No options, and columns as arguments. Each row then tests other values, and H2 folds nothing. */
    static final Variety PLAIN = new Variety(false, 0);

    static final Variety FLAT = new Variety(true, 0);
}
