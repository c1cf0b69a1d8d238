package dev.millrace.planner.expression;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/** The SQL of a call with its arguments left out: n arguments stand between n + 1 fragments. */
public record SqlTemplate(List<String> fragments) {
    public static SqlTemplate of(String... fragments) {
        return new SqlTemplate(List.of(fragments));
    }

    public static SqlTemplate function(String name, int arity) {
        return separated(name + "(", ", ", ")", arity);
    }

    public static SqlTemplate infix(String operator, int arity) {
        return separated("", " " + operator + " ", "", arity);
    }

    /** The usual spelling of an operation. CAST, SESSION_VALUE, USER_CODE and OTHER have none. */
    public static SqlTemplate of(Operation operation, int arity) {
        return switch (operation) {
            case NEGATE, NOT -> of(operation.sql() + " ", "");
            case IS_NULL -> of("", " IS NULL");
            case IN -> separated(" IN (", ", ", ")", arity - 1).afterOperand();
            case LIKE -> arity == 2 ? infix("LIKE", 2) : of("", " LIKE ", " ESCAPE ", "");
            case CASE -> searchedCase(arity);
            case COALESCE, CONVERT, YEAR, MONTH, DAY, SUBSTRING, AVERAGE, TOO_MANY_ROWS ->
                function(operation.sql(), arity);

            case CAST, SESSION_VALUE, USER_CODE, OTHER ->
                throw new IllegalArgumentException(operation + " needs its own template");
            default -> infix(operation.sql(), arity);
        };
    }

    public int arity() {
        return fragments.size() - 1;
    }

    /** Whether the text needs parentheses to serve as an operand. */
    public boolean isOperator() {
        String first = fragments.get(0);
        return first.isEmpty() || fragments.get(arity()).isEmpty();
    }

    public String render(IntFunction<String> argument) {
        StringBuilder sql = new StringBuilder(fragments.get(0));
        for (int index = 0; index < arity(); index++) {
            sql.append(argument.apply(index)).append(fragments.get(index + 1));
        }
        return sql.toString();
    }

    /** This template with another in the place of each argument. */
    public SqlTemplate around(List<SqlTemplate> inner) {
        List<String> joined = new ArrayList<>(List.of(fragments.get(0)));
        for (int index = 0; index < arity(); index++) {
            List<String> parts = inner.get(index).fragments();
            joined.add(joined.remove(joined.size() - 1) + parts.get(0));
            joined.addAll(parts.subList(1, parts.size()));
            joined.add(joined.remove(joined.size() - 1) + fragments.get(index + 1));
        }
        return new SqlTemplate(List.copyOf(joined));
    }

    private SqlTemplate afterOperand() {
        List<String> extended = new ArrayList<>(fragments);
        extended.add(0, "");
        return new SqlTemplate(List.copyOf(extended));
    }

    public static SqlTemplate separated(String prefix, String separator, String suffix, int arity) {
        if (arity == 0) {
            return of(prefix + suffix);
        }
        List<String> fragments = new ArrayList<>(Collections.nCopies(arity + 1, separator));
        fragments.set(0, prefix);
        fragments.set(arity, suffix);
        return new SqlTemplate(List.copyOf(fragments));
    }

    private static SqlTemplate searchedCase(int arity) {
        List<String> fragments = new ArrayList<>();
        for (int index = 0; index + 1 < arity; index += 2) {
            fragments.add(index == 0 ? "CASE WHEN " : " WHEN ");
            fragments.add(" THEN ");
        }
        fragments.add(" ELSE ");
        fragments.add(" END");
        return new SqlTemplate(List.copyOf(fragments));
    }
}
