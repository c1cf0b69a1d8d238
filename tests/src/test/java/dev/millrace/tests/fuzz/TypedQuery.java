package dev.millrace.tests.fuzz;

import java.util.List;

/**
 * A generated query.
 *
 * @param cost roughly the rows that H2 visits to run it once
 * @param sorted whether H2 sorts its rows as a side effect
 */
record TypedQuery(Fragment sql, List<Family> families, double cost, boolean sorted) {
    TypedQuery(Fragment sql, List<Family> families, double cost) {
        this(sql, families, cost, false);
    }

    /** DISTINCT ON brings its own ORDER BY. */
    boolean takesOrder() {
        return !sql.sql().startsWith("SELECT DISTINCT ON");
    }

    TableRef named(String name) {
        return new TableRef(Fragment.of(name), families, false, cost);
    }
}
