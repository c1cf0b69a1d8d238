package dev.millrace.tests.differential;

import static dev.millrace.tests.differential.TypeSample.BOOLEAN;
import static dev.millrace.tests.differential.TypeSample.CHAR;
import static dev.millrace.tests.differential.TypeSample.DATE;
import static dev.millrace.tests.differential.TypeSample.INTEGER;
import static dev.millrace.tests.differential.TypeSample.NUMBERS;
import static dev.millrace.tests.differential.TypeSample.TIMESTAMP;
import static dev.millrace.tests.differential.TypeSample.TINYINT;
import static dev.millrace.tests.differential.TypeSample.VARCHAR;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kernel against H2's evaluator, over extreme values, NULLs and mixed scales. */
class KernelTest {
    private static final List<String> COMPARISONS = List.of("=", "<>", "<", "<=", ">", ">=");

    static List<TypeSample> numbers() {
        return NUMBERS;
    }

    static List<Arguments> numberPairs() {
        List<Arguments> pairs = new ArrayList<>();
        for (int left = 0; left < NUMBERS.size(); left++) {
            for (int right = left; right < NUMBERS.size(); right++) {
                pairs.add(Arguments.of(NUMBERS.get(left), NUMBERS.get(right)));
            }
        }
        return pairs;
    }

    static List<Arguments> comparablePairs() {
        List<Arguments> pairs = numberPairs();
        pairs.addAll(List.of(
                Arguments.of(BOOLEAN, BOOLEAN),
                Arguments.of(DATE, DATE),
                Arguments.of(DATE, TIMESTAMP),
                Arguments.of(TIMESTAMP, TIMESTAMP),
                Arguments.of(VARCHAR, VARCHAR),
                Arguments.of(CHAR, VARCHAR),
                Arguments.of(CHAR, CHAR)));
        return pairs;
    }

    @ParameterizedTest
    @MethodSource("numberPairs")
    void arithmetic(TypeSample left, TypeSample right) throws SQLException {
        try (ExpressionTable table = new ExpressionTable(left, right)) {
            for (String expression : List.of("a + b", "a - b", "a * b", "a / b", "b / a", "a % b", "b % a")) {
                table.assertSameValues(expression);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("comparablePairs")
    void comparisonsOfColumns(TypeSample left, TypeSample right) throws SQLException {
        try (ExpressionTable table = new ExpressionTable(left, right)) {
            table.assertSameValues("a = b, a <> b, a < b, b < a, a >= b, b >= a, a IS NOT DISTINCT FROM b");
            table.assertSameSelection("a < b OR NOT (b >= a)");
            table.database().assertSameInEngine("SELECT l.id, r.id FROM l JOIN r ON l.a = r.a");
        }
    }

    /** These become ranges of encoded values, which also decide what segments are skipped. */
    @ParameterizedTest
    @MethodSource("comparablePairs")
    void comparisonsWithConstants(TypeSample left, TypeSample right) throws SQLException {
        Random random = new Random(left.ordinal() * 31L + right.ordinal());
        try (ExpressionTable table = new ExpressionTable(left, right)) {
            for (int round = 0; round < 3; round++) {
                table.assertSameSelection(condition("a", right.constants(), random));
                // Known difference: against VARCHAR, the padding of a CHAR constant counts in H2 but not in the engine.
                // A CHAR constant against a VARCHAR is left to H2; see H2QuirkTest.
                if (left != CHAR || right != VARCHAR) {
                    table.assertSameSelection(condition("b", left.constants(), random));
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void negationAndCasts(TypeSample from) throws SQLException {
        try (ExpressionTable table = new ExpressionTable(from, BOOLEAN)) {
            table.assertSameValues("-a");
            for (TypeSample to : NUMBERS) {
                table.assertSameValues("CAST(a AS " + to.type() + ")");
            }
            table.assertSameValues("CAST(a AS VARCHAR)");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MONEY, MONEY",
        "MONEY, TINYINT",
        "MONEY, BIGINT",
        "LONG_DECIMAL, MONEY",
        "FRACTION, INTEGER",
        "WIDE_DECIMAL, LONG_DECIMAL"
    })
    void roundedDecimals(TypeSample left, TypeSample right) throws SQLException {
        try (ExpressionTable table = new ExpressionTable(left, right)) {
            for (String value : List.of("a * 1.5", "a / b", "b / a", "COALESCE(a, b, 0.5)")) {
                for (String rounding : List.of(
                        "ROUND(%1$s), ROUND(%1$s, 1), ROUND(%1$s, 4), ROUND(%1$s, -1)", "CAST(%s AS DECIMAL(4, 1))")) {
                    table.assertSameValues(rounding.formatted(value));
                }
            }
        }
    }

    /** Each quotient is rounded at its declared scale before it is added. */
    @ParameterizedTest
    @CsvSource({"MONEY, MONEY", "WIDE_DECIMAL, MONEY", "MONEY, INTEGER", "BIGINT, LONG_DECIMAL", "FRACTION, TINYINT"})
    void sumsOfQuotients(TypeSample left, TypeSample right) throws SQLException {
        try (ExpressionTable table = new ExpressionTable(left, right)) {
            String sums =
                    "SUM(a / NULLIF(b, 0)), AVG(a / NULLIF(b, 0)), SUM(a / 7), SUM(a / -2097152), MAX(a / 3) FROM t";
            for (ConnectionPair pair :
                    List.of(table.database(), table.database().through(EngineVariant.TINY_PARALLEL))) {
                pair.assertSameInEngine("SELECT " + sums);
                pair.assertSameInEngine("SELECT id, " + sums + " GROUP BY id");
                pair.assertSameInEngine("SELECT a / 9, " + sums + " GROUP BY a / 9");
                pair.assertSameInEngine(
                        "SELECT id, SUM(a / 7) OVER (ORDER BY id), FLOOR(a / 7), CEIL(a / -7), TRUNC(a / 7, 1), a / 7 * 1.5 FROM t");
            }
        }
    }

    /** Halves go away from zero. 6 / 11 is below 0.5455, but H2 has rounded it up to that before ROUND sees it. */
    @Test
    void roundedQuotientsAtTheHalf() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.DEFAULT,
                "CREATE TABLE q (a DECIMAL(4, 1), b DECIMAL(2)) AS VALUES (0.5, 1), (-0.5, 1), (1.5, -3), (1.4, 3), (-4.4, 9), (0, 7)",
                "CREATE TABLE twice (a DECIMAL(4), b DECIMAL(2)) AS VALUES (6, 11)")) {
            database.assertSameInEngine("SELECT a, b, ROUND(a / b), ROUND(a / b, 2), CAST(a / b AS DECIMAL(3)) FROM q");
            database.assertSameInEngine("SELECT ROUND(a / b, 3) FROM twice");
            assertEquals(List.of("0.546"), Sql.firstColumn(database.h2(), "SELECT ROUND(a / b, 3) FROM twice"));
        }
    }

    /** CASE and COALESCE leave each value its own scale, which must survive further arithmetic. */
    @ParameterizedTest
    @CsvSource({
        "MONEY, INTEGER",
        "MONEY, LONG_DECIMAL",
        "MONEY, FRACTION",
        "BIGINT, LONG_DECIMAL",
        "WIDE_DECIMAL, MONEY"
    })
    void mixedScales(TypeSample left, TypeSample right) throws SQLException {
        try (ExpressionTable table = new ExpressionTable(left, right)) {
            for (String mixed :
                    List.of("COALESCE(a, b, 0)", "CASE MOD(id, 3) WHEN 0 THEN a WHEN 1 THEN b ELSE 1.5 END")) {
                for (String use : List.of(
                        "%s",
                        "-%s", "%s + 1", "%s - b", "%s * a", "%1$s * %1$s", "%s / 3", "CAST(%s AS DECIMAL(30, 7))")) {
                    table.assertSameValues(use.formatted(mixed));
                }
                table.assertSameSelection(mixed + " >= 1.5");
                table.database()
                        .assertSameInEngine(
                                "SELECT id / 100, SUM(%1$s), AVG(%1$s), COUNT(DISTINCT %1$s) FROM t GROUP BY id / 100"
                                        .formatted(mixed));
                table.database().assertSameInEngine("SELECT id, " + mixed + " AS v FROM t ORDER BY v, id");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DATE", "TIMESTAMP"})
    void dateFields(TypeSample type) throws SQLException {
        try (ExpressionTable table = new ExpressionTable(type, BOOLEAN)) {
            table.assertSameValues("YEAR(a), MONTH(a), EXTRACT(DAY FROM a), CAST(a AS DATE), CAST(a AS TIMESTAMP(0))");
            for (int year : new int[] {-4, 1, 1677, 1969, 2000, 2262}) {
                table.assertSameSelection("EXTRACT(YEAR FROM a) = " + year);
            }
            for (String date : DATE.constants()) {
                table.assertSameSelection("CAST(a AS DATE) <= " + date);
            }
        }
    }

    @Test
    void threeValuedLogic() throws SQLException {
        try (ExpressionTable table = new ExpressionTable(BOOLEAN, BOOLEAN)) {
            for (String condition :
                    List.of("a AND b", "a OR b", "NOT a OR b", "a = b", "(a OR b) IS NULL", "a IN (b, NULL)")) {
                table.assertSameValues(condition);
                table.assertSameSelection(condition);
                table.assertSameSelection("NOT (" + condition + ")");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"VARCHAR", "CHAR"})
    void substrings(TypeSample type) throws SQLException {
        try (ExpressionTable table = new ExpressionTable(type, INTEGER)) {
            for (int start : new int[] {-9, -1, 0, 1, 2, 3, 13, Integer.MAX_VALUE}) {
                table.assertSameValues(
                        "SUBSTRING(a, %1$d), SUBSTRING(a, %1$d, 0), SUBSTRING(a, %1$d, 2), SUBSTRING(a, %1$d, -1)"
                                .formatted(start));
                table.assertSameValues("SUBSTRING(a, " + start + ", 2147483647)");
            }
            table.assertSameValues("SUBSTRING(a, b), SUBSTRING(a, 1, b)");
        }
    }

    @Test
    void like() throws SQLException {
        Random random = new Random(5);
        List<String> pieces = List.of("%", "%", "%", "a", "a", "b", "_", " ", "\\");
        try (ExpressionTable table = new ExpressionTable(VARCHAR, TINYINT)) {
            for (int round = 0; round < 60; round++) {
                StringBuilder pattern = new StringBuilder();
                random.ints(random.nextInt(6), 0, pieces.size()).forEach(piece -> pattern.append(pieces.get(piece)));
                table.assertSameSelection((round % 3 == 0 ? "a NOT LIKE '" : "a LIKE '") + pattern + "'");
            }
        }
    }

    private static String condition(String column, List<String> constants, Random random) {
        List<String> terms = new ArrayList<>();
        for (int term = 0; term < 3; term++) {
            terms.add(column + " " + COMPARISONS.get(random.nextInt(COMPARISONS.size())) + " "
                    + constants.get(random.nextInt(constants.size())));
        }
        return switch (random.nextInt(3)) {
            case 0 -> terms.get(0);
            case 1 -> terms.get(0) + " AND " + terms.get(1) + " OR " + terms.get(2);
            default -> "NOT (" + terms.get(0) + " AND " + terms.get(1) + ")";
        };
    }
}
