package dev.millrace.planner.template;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.millrace.planner.ast.Query;
import dev.millrace.planner.parse.Reading;
import dev.millrace.planner.syntax.Dialect;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tree that a template gives is the parser's, or none. */
class SyntaxTemplateTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT a FROM t WHERE b = 1 AND c = 1 | SELECT a FROM t WHERE b = 20 AND c = 3
            SELECT a - 1, -2, 0.5 FROM t ORDER BY 1 LIMIT 5 | SELECT a - 7, -80, 12.25 FROM t ORDER BY 1 LIMIT 50
            SELECT DATE '2020-01-01' + INTERVAL '3' DAY FROM t | SELECT DATE '2021-05-05' + INTERVAL '40' DAY FROM t
            SELECT 'it''s' 'b' FROM t WHERE a IN (1, 2, 3) | SELECT '' 'x''' FROM t /* c */ WHERE a IN (4, 4, 1)
            SELECT SUBSTRING(a FOR 1), CAST(b AS CHAR(1)) FROM t | SELECT SUBSTRING(a FOR 2), CAST(b AS CHAR(1)) FROM t
            """)
    void otherLiteralsNeedNoParser(String first, String second) {
        assertEquals(shaped(first).outline(), shaped(second).outline());
        assertEquals(Optional.of(parse(second)), template(first).treeOf(shaped(second)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT a, b FROM t WHERE a = 1 ORDER BY 1 | SELECT a, b FROM t WHERE a = 1 ORDER BY 2
            SELECT CAST(a AS CHAR(1)) FROM t | SELECT CAST(a AS CHAR(2)) FROM t
            """)
    void aNumberThatIsNoConstantMustStay(String first, String second) {
        assertEquals(Optional.empty(), template(first).treeOf(shaped(second)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT 1 | SELECT 1.0
            SELECT 1 | SELECT '1'
            SELECT 1e1 | SELECT 2e1
            SELECT `a` FROM t | SELECT "a" FROM t
            SELECT "a" "b" FROM t | SELECT "a\"" \""b" FROM t
            SELECT /*+ LEADING(a) */ 1 FROM a | SELECT /*+ LEADING(b) */ 1 FROM a
            """)
    void otherTokensMakeAnotherOutline(String first, String second) {
        assertNotEquals(shaped(first).outline(), shaped(second).outline());
    }

    private static SyntaxTemplate template(String sql) {
        return new SyntaxTemplate(shaped(sql), parse(sql), Dialect.DEFAULT, () -> {});
    }

    private static ShapedText shaped(String sql) {
        return new ShapedText(sql, () -> {});
    }

    private static Query parse(String sql) {
        return new Reading(sql, Dialect.DEFAULT, () -> {}).query();
    }
}
