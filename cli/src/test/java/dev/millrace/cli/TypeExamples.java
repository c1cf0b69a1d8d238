package dev.millrace.cli;

/** Every type of H2's, and how the command writes it. */
public final class TypeExamples {
    /** The type, a value, its text, and whether that is quoted in an array. For the delimiter | and the quote `. */
    public static final String CSV = """
            CHAR(3) | 'abc' | abc | true
            VARCHAR | 'it''s, a' | it's, a | true
            VARCHAR_IGNORECASE | 'NULL' | NULL | true
            CLOB | 'text' | text | true
            BINARY(2) | X'00ff' | X'00ff' | false
            VARBINARY | X'c328' | X'c328' | false
            BLOB | X'ff00' | X'ff00' | false
            JAVA_OBJECT | X'aced' | X'aced' | false
            BOOLEAN | TRUE | TRUE | false
            TINYINT | -128 | -128 | false
            SMALLINT | 300 | 300 | false
            INTEGER | 70000 | 70000 | false
            BIGINT | 9223372036854775807 | 9223372036854775807 | false
            NUMERIC(20, 10) | 0.00000001 | 0.0000000100 | false
            REAL | 0.1 | 0.1 | false
            DOUBLE PRECISION | '-Infinity' | -Infinity | false
            DECFLOAT | 1E+100 | 1E+100 | false
            DECFLOAT | 'NaN' | NaN | false
            DATE | '-0001-01-01' | -0001-01-01 | false
            DATE | '1582-10-10' | 1582-10-10 | false
            TIME(9) | '23:59:59.999999999' | 23:59:59.999999999 | false
            TIME WITH TIME ZONE | '12:00:00+05:30' | 12:00:00+05:30 | false
            TIMESTAMP(9) | '2020-02-29 12:00:00.000000001' | 2020-02-29 12:00:00.000000001 | false
            TIMESTAMP WITH TIME ZONE | '2020-01-01 12:00:00+01' | 2020-01-01 12:00:00+01 | false
            INTERVAL YEAR TO MONTH | '-1-2' | INTERVAL '-1-2' YEAR TO MONTH | false
            INTERVAL DAY TO SECOND | '1 02:03:04.5' | INTERVAL '1 02:03:04.5' DAY TO SECOND | false
            ENUM('z', 'a') | 'a' | a | true
            GEOMETRY | 'POINT (1 2)' | POINT (1 2) | false
            JSON | JSON '{"a": [1, null]}' | {"a":[1,null]} | false
            UUID | 'ffffffff-0000-4000-8000-00000000000a' | ffffffff-0000-4000-8000-00000000000a | false
            VARBINARY ARRAY | ARRAY[X'ff', NULL] | [X'ff', NULL] | false
            INTEGER ARRAY | ARRAY[] | [] | false
            ROW(a INT, b VARCHAR) | ROW(1, 'b') | ROW (1, 'b') | false
            """;

    private TypeExamples() {}
}
