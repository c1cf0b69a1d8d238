package dev.millrace.tests.fuzz;

import java.sql.ResultSet;
import java.sql.Types;
import java.util.List;
import org.h2.tools.SimpleResultSet;

/** The functions, domains and variables that queries may name. Public, since H2 calls the functions. */
public final class UserObjects {
    static final String DECLARATIONS = """
            CREATE ALIAS FOLDED DETERMINISTIC FOR '%1$s.folded';
            CREATE ALIAS MIRRORED DETERMINISTIC FOR '%1$s.mirrored';
            CREATE ALIAS NUMBERS DETERMINISTIC FOR '%1$s.numbers';
            CREATE DOMAIN WHOLE AS BIGINT;
            CREATE DOMAIN MODEST AS INT CHECK (VALUE < 1000)""".formatted(UserObjects.class.getName());

    /** The families that have a variable, which is named after them. */
    static final List<Family> WITH_VARIABLE = List.of(Family.INTEGER, Family.DECIMAL, Family.TEXT, Family.DATE);

    /** For each session. */
    static final String ASSIGNMENTS =
            "SET @INTEGER_VALUE = 2; SET @DECIMAL_VALUE = 1.50; SET @TEXT_VALUE = 'ab'; SET @DATE_VALUE = DATE '2020-02-01'";

    private UserObjects() {}

    static String variable(Family family) {
        return "@" + family + "_VALUE";
    }

    /** Is not NULL for NULL, unlike most built-in functions. */
    public static int folded(Long value) {
        return value == null ? 1 : Math.floorMod(value, 5);
    }

    /** Is NULL for some text. */
    public static String mirrored(String text) {
        return text == null || text.isEmpty()
                ? null
                : new StringBuilder(text).reverse().toString();
    }

    public static ResultSet numbers(int count) {
        SimpleResultSet rows = new SimpleResultSet();
        rows.addColumn("N", Types.INTEGER, 10, 0);
        rows.addColumn("M", Types.INTEGER, 10, 0);
        rows.addColumn("S", Types.VARCHAR, 10, 0);
        for (int row = 0; row < count; row++) {
            rows.addRow(row, row % 4 == 3 ? null : row / 2, "ab".substring(row % 3));
        }
        return rows;
    }
}
