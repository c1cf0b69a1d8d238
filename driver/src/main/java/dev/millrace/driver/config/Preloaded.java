package dev.millrace.driver.config;

import dev.millrace.planner.catalog.DottedName;
import dev.millrace.planner.expression.Lists;
import java.sql.SQLException;
import java.util.List;

/**
 * The value of the setting {@code preload}.
 *
 * @param everything whether it is all tables that the user may read
 * @param names of tables and columns
 */
public record Preloaded(boolean everything, List<DottedName> names) {
    static final Preloaded NOTHING = new Preloaded(false, List.of());

    private static final String EVERYTHING = "*";

    /** A schema, a table and a column. */
    private static final int MOST_PARTS = 3;

    /** Whether they exist is not checked here: an application may create them after it has connected. */
    static Preloaded parse(String text) throws SQLException {
        if (text.strip().equals(EVERYTHING)) {
            return new Preloaded(true, List.of());
        }
        return new Preloaded(
                false,
                DottedName.parseList(text, MOST_PARTS)
                        .orElseThrow(() -> Setting.PRELOAD.invalid(
                                text, "names of tables or columns, separated by commas, or " + EVERYTHING)));
    }

    public boolean isEmpty() {
        return !everything && names.isEmpty();
    }

    @Override
    public String toString() {
        return everything ? EVERYTHING : String.join(", ", Lists.map(names, DottedName::toString));
    }
}
