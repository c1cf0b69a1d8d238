package dev.millrace.driver.h2.storage;

/** The byte that starts each value in H2's files. Small numbers and short lengths are part of it. */
final class ValueTags {
    static final int NULL = 0;
    static final int TINYINT = 2;
    static final int SMALLINT = 3;
    static final int INTEGER = 4;
    static final int BIGINT = 5;
    static final int NUMERIC = 6;
    static final int DOUBLE = 7;
    static final int REAL = 8;
    static final int TIME = 9;
    static final int DATE = 10;
    static final int TIMESTAMP = 11;
    static final int VARBINARY = 12;
    static final int VARCHAR = 13;
    static final int VARCHAR_IGNORECASE = 14;
    static final int BLOB = 15;
    static final int CLOB = 16;
    static final int JAVA_OBJECT = 19;
    static final int UUID = 20;
    static final int CHAR = 21;
    static final int GEOMETRY = 22;
    static final int ENUM = 25;

    /** The integers from 0 to 15 are this tag and those that follow. */
    static final int SMALL_INTEGERS = 32;

    /** Likewise the BIGINTs from 0 to 7, and after them the NUMERICs 0 and 1. */
    static final int SMALL_BIGINTS = 48;

    static final int NUMERIC_ZERO = 56;
    static final int WHOLE_NUMERIC = 58;
    static final int SCALED_NUMERIC = 59;

    /** From here to {@link #TRUE}, the tag is the whole value: 0 and 1 as DOUBLE and as REAL, and the booleans. */
    static final int DOUBLE_ZERO = 60;

    static final int REAL_ZERO = 62;
    static final int FALSE = 64;
    static final int TRUE = 65;
    static final int NEGATIVE_INTEGER = 66;
    static final int NEGATIVE_BIGINT = 67;

    /** Likewise the lengths of VARCHARs up to 31, and then of VARBINARYs. */
    static final int SHORT_VARCHARS = 68;

    static final int SHORT_VARBINARIES = 100;
    static final int SHORT_VARBINARIES_END = 132;
    static final int JSON = 134;
    static final int TIMESTAMP_TZ = 135;
    static final int BINARY = 137;

    /** In place of the length of a large object that is not in its row. */
    static final int STORED_APART = -3;

    private ValueTags() {}

    static boolean isShortVarchar(int tag) {
        return tag >= SHORT_VARCHARS && tag < SHORT_VARBINARIES;
    }
}
