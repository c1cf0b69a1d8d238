package dev.millrace.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.planner.type.ReasonCode;
import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.Routing;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The judge allows what SQL leaves open, and no more. The engine's answers here are made up. */
class JudgeTest {
    private static final Fragment QUOTIENT =
            Fragment.of("(6 / #)", Fragment.of("a")).fallible(Hazard.OPERATION, Family.INTEGER);
    private static final Fragment SUBQUERY = Fragment.of("(#)", Fragment.of("SELECT x.id FROM t x WHERE x.a > t.a"))
            .fallible(Hazard.SECOND_ROW, Family.INTEGER);
    private static final Fragment NUMBERING =
            Fragment.of("CAST(ROW_NUMBER() OVER () AS INT)").marked(Mark.OPEN);

    /** Both expressions fail on the row with id 1, and on no other. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            UNNEEDED_ERROR; SELECT id FROM (SELECT id, # AS v FROM t); VALUES 1, 2, 3
            UNNEEDED_ERROR; SELECT id FROM t WHERE CASE WHEN # > 0 THEN id ELSE id END = 2; VALUES 2
            LOST_ERROR; SELECT id FROM (SELECT id, # AS v FROM t); VALUES 2, 3
            LOST_ERROR; SELECT id FROM t WHERE # > 0 AND id < 3; VALUES 2
            LOST_ERROR; SELECT id FROM t WHERE # > 0 AND id < 3; VALUES 1, 2
            """)
    void omittedErrorIsJudgedByTheNeedForItsValue(Verdict.Kind kind, String query, String answer) throws SQLException {
        for (Fragment failing : List.of(QUOTIENT, SUBQUERY)) {
            assertVerdict(kind, Fragment.of(query, failing), answer);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            SAME; VALUES (0, 1), (2, 2), (3, 3)
            SAME_FIXED_COLUMNS; VALUES (0, 3), (2, 1), (3, 2)
            WRONG_ROWS; VALUES (0, 1), (2, 2), (4, 3)
            WRONG_ROWS; VALUES (0, 1), (2, 2)
            """)
    void openColumnExcusesNoOther(Verdict.Kind kind, String rows) throws SQLException {
        Fragment query = select("FROM t", Fragment.of("a"), NUMBERING);
        assertVerdict(kind, query, rows);
    }

    @Test
    void openChoiceOutsideTheSelectListMayDecideTheRows() throws SQLException {
        Fragment limited = Fragment.of(
                "FROM (#)",
                Fragment.of(
                        "SELECT # FROM t#",
                        Fragment.of("a").marked(Mark.ITEM),
                        Fragment.of(" LIMIT 1").marked(Mark.OPEN)));
        assertVerdict(Verdict.Kind.OPEN_ROWS, select(limited, Fragment.of("a")), "VALUES 3");
        Fragment filtered = select(Fragment.of("FROM t QUALIFY # = 1", NUMBERING), Fragment.of("a"), NUMBERING);
        assertVerdict(Verdict.Kind.OPEN_ROWS, filtered, "VALUES (3, 1)");
    }

    @Test
    void openChoiceExcusesOnlyAnErrorThatItCouldAvoid() throws SQLException {
        // It stands for an ANY_VALUE of which H2 picks the zero.
        Fragment anyValue = Fragment.of("MIN(a)").marked(Mark.OPEN);
        Fragment ofChosen = Fragment.of("(6 / #)", anyValue).fallible(Hazard.OPERATION, Family.INTEGER);
        assertVerdict(Verdict.Kind.UNDECIDED_ERROR, select("FROM t", ofChosen), "VALUES 2");
        Fragment besideIt = select("FROM t", anyValue, Fragment.of("MAX(#)", QUOTIENT));
        assertVerdict(Verdict.Kind.LOST_ERROR, besideIt, "VALUES (2, 3)");
    }

    private static Fragment select(Object rest, Fragment... items) {
        List<Fragment> list = Stream.of(items)
                .map(item -> Fragment.of("#", item).marked(Mark.ITEM))
                .toList();
        return Fragment.of("SELECT # #", Fragment.join(", ", list), rest).marked(Mark.RESULT);
    }

    /** @param rows a query for the rows that the engine is to have given */
    private static void assertVerdict(Verdict.Kind expected, Fragment query, String rows) throws SQLException {
        try (Arena arena = new Arena(Venue.DEFAULT)) {
            arena.prepare(List.of("CREATE TABLE t (id INT, a INT) AS VALUES (1, 0), (2, 2), (3, 3)"));
            Question question = Question.of(query);
            Answer h2 = arena.askH2(question).orElseThrow();
            List<String> given =
                    arena.askH2(Question.of(Fragment.of(rows))).orElseThrow().rows();
            Judge judge = new Judge(
                    arena::askH2,
                    new Answer(h2.columns(), given, Optional.empty()),
                    new Routing("engine", "", ReasonCode.MODE_ENGINE),
                    "");
            assertEquals(expected, judge.verdict(question, h2).kind(), question.sql());
        }
    }
}
