package dev.millrace.bench.planning;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** The tables t0, t1 and so on, of 2,100 to 8,400 rows: too many to go unplanned, and unequal, so that order matters. */
public final class JoinTables {
    private static final int SMALLEST = 2100;

    private JoinTables() {}

    public static void create(Connection h2, int tables) throws SQLException {
        try (Statement statement = h2.createStatement()) {
            for (int table = 0; table < tables; table++) {
                StringBuilder columns = new StringBuilder("id INT PRIMARY KEY, next_id INT, amount INT");
                StringBuilder values = new StringBuilder("x, 1 + MOD(x * 7, " + SMALLEST + "), MOD(x, 100)");
                // The centre of a star has a column for each other table.
                for (int other = 1; table == 0 && other < tables; other++) {
                    columns.append(", ref" + other + " INT");
                    values.append(", 1 + MOD(x + " + other + ", " + rows(other) + ")");
                }
                statement.execute("CREATE TABLE t" + table + "(" + columns + ") AS SELECT " + values
                        + " FROM SYSTEM_RANGE(1, " + rows(table) + ")");
            }
        }
    }

    private static int rows(int table) {
        return SMALLEST * (12 - table * 3 % 10) / 3;
    }
}
