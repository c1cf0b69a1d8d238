package dev.millrace.bench.planning;

import java.util.Locale;
import java.util.StringJoiner;

/** How the tables of a join are linked. Each edge has columns of its own, except in a clique. */
public enum JoinShape {
    /** Each table refers to the next. */
    CHAIN,
    /** The first table refers to all others. */
    STAR,
    /** A chain whose last table refers to the first. */
    CYCLE,
    /** All tables share one key, so every pair can be joined. */
    CLIQUE;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** An aggregate over the first so many tables of {@link JoinTables}, with one parameter and some filters. */
    public String query(int tables) {
        StringJoiner from = new StringJoiner(", ");
        StringJoiner where = new StringJoiner(" AND ").add("t0.amount <> ?");
        for (int table = 0; table < tables; table++) {
            from.add("t" + table);
            if (table > 0) {
                where.add(reference(table) + " = t" + table + ".id");
            }
            if (table % 5 == 4) {
                where.add("t" + table + ".amount < 90");
            }
        }
        if (this == CYCLE) {
            where.add("t" + (tables - 1) + ".next_id = t0.id");
        }
        return "SELECT t0.amount, COUNT(*), MAX(t" + (tables - 1) + ".amount) FROM " + from + " WHERE " + where
                + " GROUP BY t0.amount";
    }

    /** The column that equals the table's key. */
    private String reference(int table) {
        return switch (this) {
            case CHAIN, CYCLE -> "t" + (table - 1) + ".next_id";
            case STAR -> "t0.ref" + table;
            case CLIQUE -> "t" + (table - 1) + ".id";
        };
    }
}
