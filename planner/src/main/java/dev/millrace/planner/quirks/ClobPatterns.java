package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.type.ReasonCode;
import java.util.List;
import java.util.Optional;

/** H2 turns ILIKE into an equality if it knows that the pattern has no wildcard. On a CLOB, that equality minds the case. */
public final class ClobPatterns {
    private ClobPatterns() {}

    /** Takes the operand, the pattern, and perhaps an escape character. */
    public static void checkCaseBlindTest(SqlTemplate template, List<Scalar> arguments) {
        if (!arguments.get(0).type().isLargeObject()
                || !template.fragments().get(1).contains("ILIKE")) {
            return;
        }
        Optional<String> escape = arguments.size() > 2 ? text(arguments.get(2)) : Optional.of("\\");
        if (escape.isEmpty() || !hasWildcard(text(arguments.get(1)).orElse(""), escape.get())) {
            throw refuse(ReasonCode.LARGE_OBJECT, "ILIKE on a large object with a pattern that may have no wildcard");
        }
    }

    private static boolean hasWildcard(String pattern, String escape) {
        boolean escaped = false;
        for (int index = 0; index < pattern.length(); index++) {
            char character = pattern.charAt(index);
            boolean isEscape = !escaped && escape.indexOf(character) >= 0;
            if (!escaped && !isEscape && (character == '%' || character == '_')) {
                return true;
            }
            escaped = isEscape;
        }
        return false;
    }

    private static Optional<String> text(Scalar argument) {
        Scalar value = argument instanceof BoundParameter parameter ? parameter.bound() : argument;
        return value instanceof Literal literal && literal.value() instanceof String text
                ? Optional.of(text)
                : Optional.empty();
    }
}
