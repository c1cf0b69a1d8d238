package dev.millrace.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.Routing;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The judge tells an error that Millrace may omit from one that it may not. The engine's answers here are made up. */
class JudgeTest {
    private static final Fragment QUOTIENT =
            Fragment.of("(6 / #)", Fragment.of("a")).fallible(Hazard.OPERATION, Family.INTEGER);
    private static final Fragment SUBQUERY = Fragment.of("(#)", Fragment.of("SELECT x.id FROM t x WHERE x.a > t.a"))
            .fallible(Hazard.SECOND_ROW, Family.INTEGER);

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
        try (Arena arena = new Arena(Venue.DEFAULT)) {
            arena.prepare(List.of("CREATE TABLE t (id INT, a INT) AS VALUES (1, 0), (2, 2), (3, 3)"));
            Answer engine = arena.askH2(Question.of(Fragment.of(answer))).orElseThrow();
            Judge judge = new Judge(arena::askH2, engine, new Routing("engine", ""), "");
            for (Fragment failing : List.of(QUOTIENT, SUBQUERY)) {
                Question question = Question.of(Fragment.of(query, failing));
                assertEquals(
                        kind,
                        judge.verdict(question, arena.askH2(question).orElseThrow())
                                .kind(),
                        question.sql());
            }
        }
    }
}
