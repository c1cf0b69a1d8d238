package dev.millrace.planner.expression;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Random conditions on one column, against a direct evaluation in three-valued logic. */
class DomainTranslatorTest {
    private static final int ROUNDS = 3000;
    private static final List<Operation> COMPARISONS =
            Arrays.stream(Operation.values()).filter(Operation::isComparison).toList();
    /** Truth values as numbers, so that AND is the minimum, OR the maximum and NOT the negation. */
    private static final int TRUE = 1;

    private static final int UNKNOWN = 0;
    private static final int FALSE = -1;

    private final Symbol column = new SymbolAllocator().create("x", SqlType.BIGINT);
    private final Random random = new Random(7);

    @Test
    void domainTranslatesBackToAConditionThatSelectsTheSameValues() {
        for (int round = 0; round < ROUNDS; round++) {
            Scalar condition = condition(3);
            assertEquals(
                    selected(condition),
                    selected(DomainTranslator.toPredicate(column, domain(condition))),
                    condition::toString);
            assertEquals(
                    selected(condition), selected(DomainTranslator.simplify(condition, () -> {})), condition::toString);
        }
    }

    @Test
    void containmentAgreesWithTheSelectedValues() {
        for (int round = 0; round < ROUNDS; round++) {
            Scalar inner = condition(2);
            Scalar outer = condition(2);
            assertEquals(
                    selected(outer).containsAll(selected(inner)),
                    domain(inner).isWithin(domain(outer)),
                    () -> inner + " within " + outer);
        }
    }

    @Test
    void conditionOnTwoColumnsIsLeftOver() {
        Scalar join = Predicates.equal(column, new SymbolAllocator().create("y", SqlType.BIGINT));
        DomainTranslator.Extraction extraction = DomainTranslator.extract(List.of(join, Predicates.isNull(column)));
        assertEquals(List.of(join), extraction.remainder());
        assertEquals(List.of(column), List.copyOf(extraction.domains().keySet()));
    }

    private Domain domain(Scalar condition) {
        DomainTranslator.Extraction extraction = DomainTranslator.extract(Predicates.conjuncts(condition));
        assertEquals(List.of(), extraction.remainder());
        return extraction.domains().get(column);
    }

    private Scalar condition(int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 9)) {
            case 0, 1 -> call(COMPARISONS.get(random.nextInt(COMPARISONS.size())), column, constant());
            case 2 -> call(Operation.IN, column, constant(), constant(), constant());
            case 3 -> call(Operation.IS_NULL, column);
            case 4, 5 -> call(Operation.AND, condition(depth - 1), condition(depth - 1));
            case 6, 7 -> call(Operation.OR, condition(depth - 1), condition(depth - 1));
            default -> call(Operation.NOT, condition(depth - 1));
        };
    }

    /** Even numbers only, so that there is a value between any two. */
    private Literal constant() {
        return random.nextInt(12) == 0 ? Literal.nullOf(SqlType.BIGINT) : Literal.bigint(2L * random.nextInt(5));
    }

    private static Call call(Operation operation, Scalar... arguments) {
        return new Call(operation, List.of(arguments), SqlType.BOOLEAN);
    }

    private static List<Long> selected(Scalar condition) {
        List<Long> values =
                new ArrayList<>(LongStream.rangeClosed(-1, 9).boxed().toList());
        values.add(null);
        values.removeIf(value -> truth(condition, value) != TRUE);
        return values;
    }

    private static int truth(Scalar condition, Long value) {
        if (condition instanceof Literal literal) {
            return literal.value() == null ? UNKNOWN : literal.value().equals(true) ? TRUE : FALSE;
        }
        Call call = (Call) condition;
        return switch (call.operation()) {
            case AND ->
                call.arguments().stream()
                        .mapToInt(term -> truth(term, value))
                        .min()
                        .orElseThrow();
            case OR ->
                call.arguments().stream()
                        .mapToInt(term -> truth(term, value))
                        .max()
                        .orElseThrow();
            case NOT -> -truth(call.argument(0), value);
            case IS_NULL -> value == null ? TRUE : FALSE;
            case IN ->
                call.arguments().stream()
                        .skip(1)
                        .mapToInt(item -> compare(Operation.EQUAL, value, item))
                        .max()
                        .orElseThrow();
            default -> compare(call.operation(), value, call.argument(1));
        };
    }

    private static int compare(Operation comparison, Long value, Scalar constant) {
        Long bound = (Long) ((Literal) constant).value();
        if (value == null || bound == null) {
            return UNKNOWN;
        }
        return comparison.holdsFor(value.compareTo(bound)) ? TRUE : FALSE;
    }
}
