package dev.millrace.cli.input;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlScriptTest {
    private static final String CLEAN = "-- Two lines\nSELECT 'é\nb';\n\nselect 2\n";

    @Test
    void splitsOnlyAtSemicolonsOutsideQuotesAndComments() throws BadInputException {
        List<ScriptStatement> statements = split("""
                SELECT ';', "a;b", `c;d`, $$;$$ /* ; /* ; */ ; */ -- ;
                ; ;; SELECT 'it''s;' // ;
                ; /*+ only a hint */; SELECT 3""");

        assertEquals(3, statements.size());
        assertEquals("SELECT 'it''s;' // ;", statements.get(1).sql());
        assertEquals(
                List.of(1, 2, 3), statements.stream().map(ScriptStatement::line).toList());
    }

    @Test
    void bracketsQuoteNamesOnlyWhereH2SaysSo() throws BadInputException {
        String text = "SELECT 1 [it's]; DROP TABLE t; SELECT 2 [a;b']";

        assertEquals(1, split(text).size());
        assertEquals(
                List.of("SELECT 1 [it's]", "DROP TABLE t", "SELECT 2 [a;b']"),
                new SqlScript(text, Quoting.BRACKETS)
                        .statements("f").stream().map(ScriptStatement::sql).toList());
    }

    @Test
    void titleIsTheStartOfTheCommentRightAbove() throws BadInputException {
        List<ScriptStatement> statements = split("""
                -- A file's heading

                SELECT 1; -- about the first
                SELECT 2;
                ------
                -- name: Top orders
                -- More about it
                SELECT 3;
                """);

        assertEquals(
                List.of("", "", "Top orders"),
                statements.stream().map(ScriptStatement::title).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"'a", "\"a", "$$a", "/* a"})
    void unclosedTextIsRefusedWithItsLine(String unclosed) {
        String text = "SELECT 1;\nSELECT " + unclosed + ";\nSELECT 3;";

        assertTrue(assertThrows(BadInputException.class, () -> split(text))
                .getMessage()
                .startsWith("f, line 2: "));
        assertFalse(new SqlScript(text, Quoting.STANDARD).isComplete());
    }

    @Test
    void byteOrderMarkAndLineEndsChangeNothing() throws BadInputException {
        for (String saved : List.of("\uFEFF" + CLEAN, CLEAN.replace("\n", "\r\n"), CLEAN.replace('\n', '\r'))) {
            SqlSource source = SqlSource.ofBytes("f", saved.getBytes(StandardCharsets.UTF_8));

            assertEquals(split(CLEAN), source.statements(Quoting.STANDARD));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "windows-1252"})
    void otherEncodingsAreNamedAsTheCause(String encoding) {
        BadInputException refusal = assertThrows(
                BadInputException.class, () -> SqlSource.ofBytes("f", CLEAN.getBytes(Charset.forName(encoding))));

        assertTrue(refusal.getMessage().endsWith("Save it with the encoding UTF-8."), refusal.getMessage());
    }

    private static List<ScriptStatement> split(String text) throws BadInputException {
        return new SqlScript(text, Quoting.STANDARD).statements("f");
    }
}
