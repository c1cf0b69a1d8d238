package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Condition;
import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.ast.Nodes;
import dev.millrace.planner.ast.Printer;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Where H2 merges equalities into an IN list, which does not always mean the same. */
public final class MergedEqualities {
    private MergedEqualities() {}

    /**
     * H2 turns {@code a = x OR a = y} into an IN list, which converts mixed types, CHAR above all, in another way
     * than the comparisons do. Before that it pulls out a condition that two arms share.
     */
    public static void checkOredEqualities(List<Scalar> terms) {
        List<List<Scalar>> arms = terms.stream()
                .flatMap(term -> term instanceof Call call && call.is(Operation.OR)
                        ? call.arguments().stream()
                        : Stream.of(term))
                .map(Predicates::conjuncts)
                .toList();
        Map<Scalar, Integer> occurrences = new HashMap<>();
        arms.forEach(arm -> arm.forEach(conjunct -> occurrences.merge(conjunct, 1, Integer::sum)));
        List<Call> tests = new ArrayList<>();
        for (List<Scalar> arm : arms) {
            List<Scalar> own = Lists.filter(arm, conjunct -> occurrences.getOrDefault(conjunct, 0) == 1);
            for (Scalar conjunct : own.size() <= 1 ? arm : List.<Scalar>of()) {
                Scalar written =
                        conjunct instanceof Call not && not.is(Operation.NOT) && comparesComposites(not.argument(0))
                                ? not.argument(0)
                                : conjunct;
                if (written instanceof Call test && (isMembershipTest(test) || comparesComposites(test))) {
                    tests.add(test);
                }
            }
        }
        checkMergedTests(tests);
    }

    /** Under a NOT, H2 makes an IN list even of a repeated test, which is gone by the time that NOT is bound. */
    public static void checkRepeatedInequalities(List<Scalar> terms) {
        List<Scalar> tests = Lists.filter(
                terms.stream()
                        .flatMap(term -> Predicates.conjuncts(term).stream())
                        .toList(),
                conjunct -> conjunct instanceof Call call
                        && call.is(Operation.NOT_EQUAL)
                        && call.argument(0).type().kind() == TypeKind.CHAR);
        if (Lists.distinct(tests).size() < tests.size()) {
            checkOredEqualities(Lists.map(tests, Predicates::not));
        }
    }

    /** Checks the ORs that a negation has made. */
    public static Scalar checkedDisjunctions(Scalar predicate) {
        if (predicate instanceof Call call && (call.is(Operation.OR) || call.is(Operation.AND))) {
            call.arguments().forEach(MergedEqualities::checkedDisjunctions);
            if (call.is(Operation.OR)) {
                checkOredEqualities(call.arguments());
            }
        }
        return predicate;
    }

    /** An IN list is unknown for a row with any NULL field. */
    public static void checkNoRowIsTestedTwice(Condition.Connective connective, Dialect dialect) {
        Set<String> tested = new HashSet<>();
        for (Condition condition : Nodes.find(
                connective,
                Condition.class,
                node -> node instanceof Condition.Connective || node instanceof Condition.Not)) {
            for (Expression operand : operandsOfEquality(condition)) {
                if (operand instanceof Expression.Row && !tested.add(Printer.spelling(operand, dialect))) {
                    throw refuse("several equalities on one row value, which H2 treats as an IN list");
                }
            }
        }
    }

    private static List<Expression> operandsOfEquality(Condition condition) {
        if (condition instanceof Condition.Comparison comparison
                && (comparison.operation() == Operation.EQUAL || comparison.operation() == Operation.NOT_EQUAL)) {
            return List.of(comparison.left(), comparison.right());
        }
        return condition instanceof Condition.InList in ? List.of(in.left()) : List.of();
    }

    private static void checkMergedTests(List<Call> tests) {
        Map<Symbol, Integer> equalities = new HashMap<>();
        tests.forEach(test -> Scalars.symbols(test).forEach(symbol -> equalities.merge(symbol, 1, Integer::sum)));
        for (Call test : tests) {
            boolean irregular = !(test.comparesDirectly() || comparesWithText(test))
                    || test.argument(0).type().kind() == TypeKind.CHAR
                    || comparesComposites(test);
            if (irregular
                    && Scalars.symbols(test).stream().anyMatch(symbol -> equalities.getOrDefault(symbol, 0) > 1)) {
                throw refuse(
                        ReasonCode.ORED_EQUALITIES,
                        "ORed equalities on CHAR, arrays or mixed types, which H2 treats as an IN list");
            }
        }
    }

    /** For these types, H2 converts given text in the same way in a list as in a comparison. */
    private static boolean comparesWithText(Call test) {
        return Set.of("VARCHAR_IGNORECASE", "UUID", "ENUM")
                        .contains(test.argument(0).type().name())
                && test.arguments().stream()
                        .skip(1)
                        .allMatch(
                                item -> Scalars.isConstant(item) && item.type().kind() == TypeKind.VARCHAR);
    }

    private static boolean isMembershipTest(Call call) {
        return call.is(Operation.EQUAL)
                || call.is(Operation.IN)
                || call.is(Operation.LIKE)
                || (call.is(Operation.OTHER) && call.template().fragments().contains(" IN ("));
    }

    private static boolean comparesComposites(Scalar test) {
        return test instanceof Call call
                && call.is(Operation.OTHER)
                && call.arguments().size() > 1
                && call.argument(0).type().isComposite()
                && Set.of(" = ", " <> ", " IN (")
                        .contains(call.template().fragments().get(1));
    }
}
