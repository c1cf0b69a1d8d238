package dev.millrace.tests.reading;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.ast.Printer;
import dev.millrace.planner.parse.Reading;
import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From text to tree, without H2. */
class LoweringTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            SELECT SUBSTRING(s FOR n); SELECT SUBSTRING("S", 1, "N")
            SELECT a || b + -c * 2 x; SELECT ("A" || ("B" + ((-("C")) * 2))) AS "X"
            SELECT a = b IS NULL; SELECT (("A" = "B") IS NULL)
            SELECT COUNT((a, b)), COUNT((a, b)) OVER (); SELECT COUNT(ROW("A", "B")), COUNT(ROW("A", "B")) OVER ()
            SELECT CASE a WHEN 1, > ? THEN 2 END; SELECT CASE "A" WHEN 1,  > ?1 THEN 2 END
            SELECT DISTINCT ON (a) -1, CAST(b AS INT); SELECT DISTINCT ON ("A") -1, CAST("B" AS INT)
            SELECT TOP 2 a ORDER BY 1, (1); SELECT "A" ORDER BY 1, (1) FETCH FIRST 2 ROWS ONLY
            VALUES 1 UNION TABLE t INTERSECT TABLE u LIMIT 1; (VALUES ROW(1)) UNION ((TABLE "T") INTERSECT (TABLE "U")) FETCH FIRST 1 ROWS ONLY
            SELECT * FROM t, u LEFT JOIN v JOIN w ON a ON b; SELECT * FROM "T", ("U" LEFT JOIN ("V" INNER JOIN "W" ON "A") ON "B")
            """)
    void treeIsGroupedAsInH2(String sql, String tree) {
        assertEquals(tree, Printer.print(new Reading(sql, Dialect.DEFAULT, () -> {}).query()));
    }

    /** JSqlParser accepts these, and the lowering does not name the field in which it keeps the extra words. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            SELECT ABS(a b c) FROM t; keywordArguments of Function
            SELECT SUM(a LIMIT 1) FROM t; limit of Function
            SELECT SUM(a ORDER BY b) OVER () FROM t; funcOrderBy of AnalyticExpression
            SELECT ABS(a)(b) FROM t; chainedParameters of Function
            SELECT a FROM t NATURAL LEFT JOIN u; left of Join
            SELECT a FROM t x (a b); colDataType of AliasColumn
            """)
    void fieldThatIsNotReadIsRefused(String sql, String field) {
        UnsupportedQueryException refusal =
                assertThrows(UnsupportedQueryException.class, () -> new Reading(sql, Dialect.DEFAULT, () -> {}));
        assertEquals(
                "not supported by the engine: syntax that only H2's parser reads (" + field + ")",
                refusal.getMessage());
    }

    /** The stack shows which step has called, so no step can hide behind the many calls of another. */
    @Test
    void everyStepOfReadingALongTextCanBeCancelled() {
        int terms = 500;
        String sql = IntStream.range(0, terms)
                .mapToObj(term -> "a = " + term)
                .collect(Collectors.joining(" OR ", "SELECT a FROM t WHERE ", ""));
        Map<String, Integer> calls = new TreeMap<>();
        new Reading(sql, Dialect.DEFAULT, () -> calls.merge(caller(), 1, Integer::sum));
        for (String step : List.of(
                "Lexer",
                "QueryUseOptimizerChecker",
                "TokenList",
                "PredicateGrouping",
                "StoppableParser$Source",
                "ExpressionLowering",
                "Parts")) {
            assertTrue(calls.getOrDefault(step, 0) >= terms, step + " in " + calls);
        }
    }

    /** A refusal in its place would be remembered, and a tree of half the text would be wrong. */
    @Test
    void cancellationAtAnyCheckpointComesOutAsItIs() {
        String sql = "SELECT SUM(CASE WHEN a IN (SELECT b FROM u) THEN 1 END) FROM t WHERE a > 0";
        AtomicInteger total = new AtomicInteger();
        new Reading(sql, Dialect.DEFAULT, total::incrementAndGet);
        for (int stopAt = 1; stopAt <= total.get(); stopAt++) {
            AtomicInteger left = new AtomicInteger(stopAt);
            Runnable checkpoint = () -> {
                if (left.decrementAndGet() == 0) {
                    throw new CancellationException();
                }
            };
            assertThrows(
                    CancellationException.class, () -> new Reading(sql, Dialect.DEFAULT, checkpoint), "at " + stopAt);
        }
    }

    private static String caller() {
        String name = StackWalker.getInstance()
                .walk(frames -> frames.skip(2).findFirst())
                .orElseThrow()
                .getClassName();
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
