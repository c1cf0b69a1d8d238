package dev.millrace.planner.expression;

/** The operators and functions that rewriters or kernels understand. Everything else is {@link #OTHER}. */
public enum Operation {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    MODULO("%"),
    NEGATE("-"),
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    NOT_DISTINCT("IS NOT DISTINCT FROM"),
    /** Two or more arguments, as for OR. */
    AND("AND"),
    OR("OR"),
    NOT("NOT"),
    IS_NULL("IS NULL"),
    /** The operand, then the list. */
    IN("IN"),
    /** The operand, the pattern, and an optional escape character. */
    LIKE("LIKE"),
    /** Pairs of condition and result, then the ELSE result. All results are of the call's kind. */
    CASE("CASE"),
    /** All arguments are of the call's kind. */
    COALESCE("COALESCE"),
    /** H2's implicit conversion to the call's kind. Unlike CAST it keeps a value's length and scale. */
    CONVERT("CONVERT"),
    CAST("CAST"),
    YEAR("YEAR"),
    MONTH("MONTH"),
    DAY("DAY"),
    SUBSTRING("SUBSTRING"),
    /** What AVG gives for an exact sum and a count. H2 has no such function. */
    AVERAGE("AVERAGE"),
    /** Fails when evaluated: a scalar subquery had more than one row. */
    TOO_MANY_ROWS("TOO_MANY_ROWS"),
    /** A variable, or CURRENT_DATE and its kin: constant during one execution, but not from one to the next. */
    SESSION_VALUE(""),
    /**
     * A user's deterministic function, or a cast to a domain with constraints. It runs on the statement's thread, and is
     * never folded into a plan, which may outlive its definition.
     */
    USER_CODE(""),
    OTHER("");

    private final String sql;

    Operation(String sql) {
        this.sql = sql;
    }

    public String sql() {
        return sql;
    }

    public boolean isArithmetic() {
        return compareTo(NEGATE) <= 0;
    }

    /** The six comparisons that yield NULL for a NULL operand. */
    public boolean isComparison() {
        return compareTo(EQUAL) >= 0 && compareTo(GREATER_OR_EQUAL) <= 0;
    }

    /** Whether a NULL in any argument is known to make the result NULL. */
    public boolean propagatesNull() {
        return switch (this) {
            case NOT, CONVERT, CAST, YEAR, MONTH, DAY, SUBSTRING, LIKE, AVERAGE -> true;
            default -> isArithmetic() || isComparison();
        };
    }

    /** The comparison that gives the same result with its operands swapped. */
    public Operation mirrored() {
        return switch (this) {
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
            default -> this;
        };
    }

    /** The comparison that is true where this one is false. */
    public Operation negated() {
        return switch (this) {
            case EQUAL -> NOT_EQUAL;
            case NOT_EQUAL -> EQUAL;
            case LESS -> GREATER_OR_EQUAL;
            case LESS_OR_EQUAL -> GREATER;
            case GREATER -> LESS_OR_EQUAL;
            case GREATER_OR_EQUAL -> LESS;
            default -> throw new IllegalStateException(this + " is not a comparison");
        };
    }

    /** The result of this comparison for operands whose {@code compareTo} gave the sign. */
    public boolean holdsFor(int sign) {
        return switch (this) {
            case EQUAL, NOT_DISTINCT -> sign == 0;
            case NOT_EQUAL -> sign != 0;
            case LESS -> sign < 0;
            case LESS_OR_EQUAL -> sign <= 0;
            case GREATER -> sign > 0;
            case GREATER_OR_EQUAL -> sign >= 0;
            default -> throw new IllegalStateException(this + " is not a comparison");
        };
    }
}
