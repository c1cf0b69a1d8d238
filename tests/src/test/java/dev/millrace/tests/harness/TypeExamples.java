package dev.millrace.tests.harness;

/** The types that the engine can carry. */
public final class TypeExamples {
    /** A type and three of its values on each line, for a CsvSource with the delimiter | and the quote `. */
    public static final String CSV = """
            TINYINT | -128, 127, 0
            SMALLINT | -32768, 32767, 0
            INTEGER | -2147483648, 2147483647, 0
            BIGINT | -9223372036854775808, 9223372036854775807, 0
            NUMERIC(100, 40) | 1e59, -1e-40, 1
            NUMERIC(5) | 99999, -1, 0
            REAL | 'NaN', 0.1, '-Infinity'
            DOUBLE PRECISION | 'NaN', 0.1, '-Infinity'
            DECFLOAT | 1e100, 0.10, -1e-100
            CHAR(3) | 'a', 'a b', ''
            VARCHAR | 'a', 'a ', 'A'
            VARCHAR_IGNORECASE | 'a', 'B', 'A'
            BOOLEAN | TRUE, FALSE, FALSE
            DATE | '2020-02-29', '-0001-01-01', '9999-12-31'
            TIMESTAMP(9) WITH TIME ZONE | '2261-12-31 23:00:00-01', '2020-01-01 10:00:01+00:00:01', '2020-01-01 15:45:00+05:45'
            TIME(9) WITH TIME ZONE | '00:00:00+18', '23:59:59.999999999-18', '00:00:01+00:00:01'
            NUMERIC(38, 18) | 99999999999999999999.999999999999999999, -9.223372036854775809, 1
            TIME(9) | '00:00:00', '23:59:59.999999999', '12:00:00'
            TIME WITH TIME ZONE | '12:00:00+01', '10:00:00-05', '11:00:00Z'
            TIMESTAMP(9) | '2020-02-29 12:00:00.000000001', '0001-01-01 00:00:00', '2020-02-29 12:00:00'
            TIMESTAMP WITH TIME ZONE | '2020-01-01 12:00:00+01', '2020-01-01 10:00:00-05', '2020-01-01 11:00:00Z'
            INTERVAL YEAR TO MONTH | '1-2', '-1-0', '0-0'
            INTERVAL DAY TO SECOND | '1 02:03:04.5', '-0 00:00:01', '0 00:00:00'
            UUID | 'ffffffff-0000-0000-0000-000000000000', '00000000-0000-0000-8000-000000000000', '70000000-0000-0000-0000-000000000000'
            ENUM('z', 'a', 'm') | 'a', 'z', 'm'
            BINARY(2) | X'ff', X'0100', X'01'
            VARBINARY | X'ff', X'0100', X'01'
            JSON | JSON '{"a": 1}', JSON 'null', JSON '[1]'
            INTEGER ARRAY | ARRAY[1, NULL], ARRAY[], ARRAY[1]
            """;

    private TypeExamples() {}
}
