package dev.millrace.planner.plan;

import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.UnsupportedQueryException;

/** The aggregates that the engine computes. All but ARRAY_AGG ignore NULL arguments. */
public enum AggregateFunction {
    /** Without an argument, counts rows. */
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX,
    /** The first value met. */
    ANY_VALUE,
    LISTAGG,
    STDDEV_POP,
    STDDEV_SAMP,
    VAR_POP,
    VAR_SAMP,
    COVAR_POP,
    COVAR_SAMP,
    CORR,
    REGR_SLOPE,
    REGR_INTERCEPT,
    REGR_R2,
    REGR_SXX,
    REGR_SYY,
    REGR_SXY,
    MEDIAN,
    PERCENTILE_CONT,
    PERCENTILE_DISC,
    MODE,
    ARRAY_AGG,
    /** These three are for integers. */
    BIT_AND_AGG,
    BIT_OR_AGG,
    BIT_XOR_AGG,
    /** One that H2's own code computes. Its argument is a ROW of the real ones, and its result for no rows is NULL. */
    OTHER;

    private static final int EXTRA_DIGITS = 10;
    private static final int BIGINT_DIGITS = 19;
    private static final int DOUBLE_DIGITS = 17;

    /** H2's result type for an argument of the given type. */
    public SqlType resultType(SqlType argument) {
        return switch (this) {
            case COUNT -> SqlType.BIGINT;
            case SUM -> sumType(argument);
            case AVG -> averageType(argument);
            case MIN, MAX, ANY_VALUE, PERCENTILE_DISC, MODE, BIT_AND_AGG, BIT_OR_AGG, BIT_XOR_AGG -> argument;
            case LISTAGG -> SqlType.VARCHAR;
            case STDDEV_POP, STDDEV_SAMP, VAR_POP, VAR_SAMP -> SqlType.DOUBLE;
            case COVAR_POP, COVAR_SAMP, CORR, REGR_SLOPE, REGR_INTERCEPT, REGR_R2, REGR_SXX, REGR_SYY, REGR_SXY ->
                SqlType.DOUBLE;
            case MEDIAN, PERCENTILE_CONT, ARRAY_AGG, OTHER -> throw new IllegalStateException("only H2 knows the type");
        };
    }

    public boolean isPercentile() {
        return this == MEDIAN || this == PERCENTILE_CONT || this == PERCENTILE_DISC;
    }

    /** Whether it is a statistic of pairs of numbers. */
    public boolean isRegression() {
        return compareTo(COVAR_POP) >= 0 && compareTo(REGR_SXY) <= 0;
    }

    private SqlType sumType(SqlType argument) {
        return switch (argument.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER -> SqlType.BIGINT;
            case BIGINT -> SqlType.numeric(BIGINT_DIGITS + EXTRA_DIGITS, 0);
            case NUMERIC -> SqlType.numeric(argument.precision() + EXTRA_DIGITS, argument.scale());
            default -> floatingType(argument);
        };
    }

    private SqlType averageType(SqlType argument) {
        return switch (argument.kind()) {
            case TINYINT, SMALLINT, INTEGER -> SqlType.DOUBLE;
            case BIGINT -> SqlType.numeric(BIGINT_DIGITS + EXTRA_DIGITS, EXTRA_DIGITS);
            case NUMERIC -> {
                long room = SqlType.MAX_PRECISION - Math.max(argument.precision(), argument.scale());
                int extra = (int) Math.min(EXTRA_DIGITS, room);
                yield SqlType.numeric(argument.precision() + extra, argument.scale() + extra);
            }
            default -> floatingType(argument);
        };
    }

    private SqlType floatingType(SqlType argument) {
        return switch (argument.kind()) {
            case REAL -> SqlType.DOUBLE;
            case DOUBLE -> SqlType.of(TypeKind.DECFLOAT, DOUBLE_DIGITS + EXTRA_DIGITS, 0);
            case DECFLOAT ->
                SqlType.of(TypeKind.DECFLOAT, Math.min(SqlType.MAX_PRECISION, argument.precision() + EXTRA_DIGITS), 0);
            default -> throw new UnsupportedQueryException(this + " of " + argument.name());
        };
    }
}
