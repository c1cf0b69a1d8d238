package dev.millrace.planner.type;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** The kinds of value that Millrace tells apart. Each constant names the Java class that holds such a value. */
public enum TypeKind {
    /** The type of a bare NULL; it has no values. */
    NULL,
    /** {@link Boolean}. */
    BOOLEAN,
    /** {@link Long}, as for all integer kinds. */
    TINYINT,
    SMALLINT,
    INTEGER,
    BIGINT,
    /** {@link BigDecimal}. A value's own scale may differ from the declared one, and is part of the answer. */
    NUMERIC,
    /** {@link Double}, holding a float exactly. */
    REAL,
    /** {@link Double}; never a negative zero. */
    DOUBLE,
    /** {@link BigDecimal} without trailing zeros, or a {@link Double} for NaN and the infinities. */
    DECFLOAT,
    /** {@link String}; trailing spaces do not count in comparisons. */
    CHAR,
    /** {@link String}. */
    VARCHAR,
    /** {@link LocalDate}. */
    DATE,
    /** {@link LocalDateTime}. */
    TIMESTAMP,
    /** {@link java.time.OffsetDateTime}; values are equal if their instants are, but the offset is part of the answer. */
    TIMESTAMP_TZ,
    /** {@link java.time.LocalTime}. */
    TIME,
    /** {@link java.time.OffsetTime}, compared as on one day. */
    TIME_TZ,
    /** {@link java.util.UUID}, ordered as an unsigned number. */
    UUID,
    /** H2's own value object, which only H2's code can compare or compute with. */
    OPAQUE,
    /** A type whose values the engine must not hold, such as JAVA_OBJECT. */
    UNSUPPORTED;

    public boolean isInteger() {
        return this == TINYINT || this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    public boolean isExactNumber() {
        return isInteger() || this == NUMERIC;
    }

    public boolean isBinaryFloat() {
        return this == REAL || this == DOUBLE;
    }

    public boolean isNumber() {
        return isExactNumber() || isBinaryFloat() || this == DECFLOAT;
    }

    public boolean isString() {
        return this == CHAR || this == VARCHAR;
    }

    public boolean isZoned() {
        return this == TIMESTAMP_TZ || this == TIME_TZ;
    }

    /** H2's name of the kind. */
    public String sqlName() {
        return name().replace("_TZ", " WITH TIME ZONE");
    }

    /** Whether two values that compare as equal can stand in for each other, unlike 1.0 and 1.00. */
    public boolean equalMeansIdentical() {
        return this != NUMERIC && this != CHAR && this != OPAQUE && !isZoned();
    }

    /** The largest value of an integer kind; the smallest is its complement. */
    public long largestInteger() {
        return switch (this) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
    }
}
