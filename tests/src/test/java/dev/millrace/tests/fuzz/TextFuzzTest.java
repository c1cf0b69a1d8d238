package dev.millrace.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.driver.command.SqlStatement;
import dev.millrace.planner.syntax.Hint;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.syntax.Token;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whatever the text, Millrace reads it as H2 does or leaves it to H2, and its own statements fail cleanly. */
class TextFuzzTest {
    private final Spellings spellings = new Spellings(new Dice(RunLength.SEED));

    @Test
    void oddlySpelledQueriesMeanWhatTheyMeanInH2() throws SQLException {
        Tally tally = new Tally();
        List<String> failures = new ArrayList<>();
        try (Arena arena = new Arena(Venue.DEFAULT)) {
            assertEquals(Spellings.SETUP, arena.prepare(Spellings.SETUP));
            for (int count = 0; count < RunLength.QUERIES; count++) {
                String sql = spellings.query();
                Verdict verdict = arena.ask(Question.of(Fragment.of("#", sql)), Tuning.PLAIN);
                tally.add(verdict, arena.lastRun());
                if (verdict.kind().isFailure()) {
                    failures.add(sql + "\n" + verdict);
                }
            }
        }
        System.out.println(tally);
        assertEquals("", String.join("\n\n", failures));
        assertTrue(tally.percentOn("engine") > 25, tally::toString);
    }

    @Test
    void lexerAdvancesThroughAnyTextAndItsCanonicalFormReadsTheSame() {
        for (int count = 0; count < 10 * RunLength.QUERIES; count++) {
            String text = spellings.noise();
            List<Token> tokens = Lexer.tokenize(text);
            for (int index = 1; index < tokens.size(); index++) {
                assertTrue(tokens.get(index - 1).start() < tokens.get(index).start(), text);
            }
            if (tokens.stream().noneMatch(token -> token.kind() == Token.Kind.INVALID)) {
                String canonical = SqlText.canonical(tokens);
                assertEquals(canonical, SqlText.canonical(Lexer.tokenize(canonical)), text);
            }
            assertDoesNotThrow(() -> Hint.inStatement("/*+" + text + "*/"), text);
            assertFalse(assertDoesNotThrow(() -> SqlStatement.of(text), text).isCommand(), text);
        }
    }

    @Test
    void ownStatementsSucceedOrFailWithAnSqlState() throws SQLException {
        int accepted = 0;
        try (TestDatabase database =
                TestDatabase.inMemory(EngineVariant.DEFAULT, Spellings.SETUP.toArray(String[]::new))) {
            for (int count = 0; count < RunLength.QUERIES; count++) {
                String sql = spellings.ownStatement();
                try {
                    Sql.execute(database.millrace(), sql);
                    accepted++;
                } catch (SQLException rejected) {
                    assertTrue(rejected.getSQLState().matches("(22|42|90)..."), () -> sql + "\n" + rejected);
                }
            }
            Sql.execute(database.millrace(), "SET MILLRACE mode = engine", "SET MILLRACE memory = '64m'");
            database.assertSameInEngine("SELECT * FROM t");
        }
        assertTrue(accepted > RunLength.QUERIES / 10 && accepted < RunLength.QUERIES / 2, accepted + " accepted");
    }
}
