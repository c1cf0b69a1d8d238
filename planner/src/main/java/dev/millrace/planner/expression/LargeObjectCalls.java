package dev.millrace.planner.expression;

import dev.millrace.planner.type.TypeKind;
import java.util.Set;

/** How much of a large object H2's functions read. Of any other call, nothing is assumed. */
public final class LargeObjectCalls {
    private static final Set<String> CHARACTER_COUNTS = Set.of("LENGTH(", "CHAR_LENGTH(", "CHARACTER_LENGTH(");

    private static final Set<String> BYTE_COUNTS = Set.of("OCTET_LENGTH(", "BIT_LENGTH(");

    private static final Set<String> TEXT_FUNCTIONS = Set.of(
            "LOWER(",
            "LCASE(",
            "UPPER(",
            "UCASE(",
            "LEFT(",
            "RIGHT(",
            "LOCATE(",
            "INSTR(",
            "POSITION(",
            "REPLACE(",
            "SUBSTRING(",
            "REGEXP_LIKE(");

    private static final Set<String> TEXT_OPERATORS = Set.of("ILIKE", "REGEXP");

    private LargeObjectCalls() {}

    public static boolean countsCharacters(Call call) {
        return isFunction(call, CHARACTER_COUNTS);
    }

    /** Whether H2 may have the whole of an argument on the heap during the call. */
    public static boolean mayLoadContent(Call call) {
        return call.arguments().stream().anyMatch(argument -> argument.type().isLargeObject())
                && !countsCharacters(call)
                && !isFunction(call, BYTE_COUNTS)
                && !call.operation().isComparison();
    }

    /** Whether the call has the same result for a CLOB and for a VARCHAR with its characters. */
    public static boolean readsOnlyText(Call call) {
        return switch (call.operation()) {
            case LIKE, SUBSTRING -> true;
            case CAST -> call.type().kind() == TypeKind.VARCHAR;
            case OTHER ->
                isFunction(call, TEXT_FUNCTIONS)
                        || (call.template().isOperator()
                                && TEXT_OPERATORS.contains(
                                        call.template().fragments().get(1).strip()));
            default -> false;
        };
    }

    private static boolean isFunction(Call call, Set<String> openings) {
        return call.is(Operation.OTHER)
                && openings.contains(call.template().fragments().get(0));
    }
}
