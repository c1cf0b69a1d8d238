package dev.millrace.tests.differential;

import java.util.ArrayList;
import java.util.List;

/**
 * The values of a type at which a kernel is most likely to go wrong. They grow in magnitude, so that tiny segments of
 * them have tight bounds and take a kernel's fast path right up to its limit.
 */
enum TypeSample {
    TINYINT("TINYINT", "0 1 -1 2 -7 11 12 127 -128"),
    SMALLINT("SMALLINT", "0 1 -1 3 181 -182 32767 -32768"),
    INTEGER("INT", "0 1 -1 2 -7 46340 46341 16777217 2147483647 -2147483647 -2147483648"),
    BIGINT(
            "BIGINT",
            "0 1 -1 10 2147483648 3037000499 -3037000500 9007199254740993 999999999999999999"
                    + " 4611686018427387904 9223372036854775807 -9223372036854775807 -9223372036854775808"),
    MONEY("DECIMAL(10, 2)", "0 0.01 -0.05 1 2.5 -2.5 127.5 99999999.99 -99999999.99"),
    LONG_DECIMAL(
            "DECIMAL(18, 6)",
            "0 0.000001 1 -0.333333 3037.0005 92233720368.547758 999999999999.999999 -999999999999.999999"),
    FRACTION("DECIMAL(19, 18)", "0 1e-18 0.5 -1 9.223372036854775807 -9.223372036854775808 9.999999999999999999"),
    WIDE_DECIMAL("DECIMAL(38, 10)", "0 1e-10 1 -2.5 922337203.6854775807 922337203.6854775808 1e19 -1e27"),
    REAL("REAL", "0 0.1 1 -2.5 16777216 3.4028235e38 NaN -Infinity"),
    DOUBLE(
            "DOUBLE PRECISION",
            "0 4.9e-324 0.1 1 -1 2.5 9007199254740992 9.223372036854775807e18 -1.7976931348623157e308 Infinity NaN"),
    DECFLOAT("DECFLOAT(20)", "0 1e-20 0.1 1 -2.5 100 1e30"),
    BOOLEAN("BOOLEAN", "TRUE FALSE"),
    DATE("DATE", "1970-01-01 1969-12-31 2000-02-29 2020-12-31 1677-09-21 2262-04-12 0001-01-01 -0004-02-29 9999-12-31"),
    TIMESTAMP(
            "TIMESTAMP(9)",
            "1970-01-01T00:00:00 1969-12-31T23:59:59.999999999 2000-02-29T00:00:00 2020-12-31T23:59:59.5"
                    + " 1678-01-01T00:00:00 2261-12-31T23:59:59 1677-09-21T00:12:43 2262-04-12T00:00:00 -0004-02-29T12:00:00"),
    VARCHAR(
            "VARCHAR(12)",
            List.of(
                    "",
                    " ",
                    "a",
                    "a ",
                    "A",
                    "ab",
                    "aba",
                    "a%",
                    "a_b",
                    "a\\",
                    "abcdefgh",
                    "abcdefgi",
                    "\u00ff",
                    "\u0100",
                    "\uffff",
                    "x\ud83d\ude00y")),
    CHAR("CHAR(4)", List.of("", "a", "a\t", " a", "ab", "abcd")),
    ZONED_TIMESTAMP(
            "TIMESTAMP(9) WITH TIME ZONE",
            "1970-01-01T00:00:00Z 2020-12-31T23:59:59.5-08:00 2021-01-01T13:29:59.5+05:30 1969-12-31T23:59:59.999999999+18:00"
                    + " 2024-03-31T01:00:00Z 2000-02-29T00:00:00+00:07 1678-01-01T00:00:00-18:00 1677-12-31T23:00:00-02:00 2262-01-01T03:00:00+05:00"),
    TIME("TIME(9)", "00:00:00 12:00:00 00:59:59.5 11:59:59.9995 23:59:59.999999999");

    static final List<TypeSample> NUMBERS = List.of(values()).subList(0, DECFLOAT.ordinal() + 1);

    private final String type;
    private final List<String> texts;

    TypeSample(String type, String spaceSeparated) {
        this(type, List.of(spaceSeparated.split(" ")));
    }

    TypeSample(String type, List<String> texts) {
        this.type = type;
        this.texts = texts;
    }

    String type() {
        return type;
    }

    /** The values as typed SQL constants, with NULL among the small ones. */
    List<String> constants() {
        List<String> constants = new ArrayList<>();
        texts.forEach(text -> constants.add("CAST('" + text + "' AS " + type + ")"));
        constants.add(2, "CAST(NULL AS " + type + ")");
        return constants;
    }

    /** Statements that create a table (id, a) of the values. */
    String[] table(String name) {
        List<String> rows = new ArrayList<>();
        constants().forEach(value -> rows.add("(" + rows.size() + ", " + value + ")"));
        return new String[] {
            "CREATE TABLE " + name + " (id INT PRIMARY KEY, a " + type + ")",
            "INSERT INTO " + name + " VALUES " + String.join(", ", rows)
        };
    }
}
