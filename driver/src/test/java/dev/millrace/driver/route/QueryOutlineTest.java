package dev.millrace.driver.route;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryOutlineTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '#', textBlock = """
            SELECT a FROM t WHERE b = 1 | select  A from T where b='it''s' -- why
            SELECT a FROM t ORDER BY f(a, 1), 2 LIMIT 5 | SELECT a FROM t ORDER BY f(a, ?), 2 LIMIT 6
            """)
    void valuesAndLayoutAreNoPartOfTheShape(String first, String second) {
        assertEquals(QueryOutline.of(first).shape(), QueryOutline.of(second).shape());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '#', textBlock = """
            SELECT a, b FROM t ORDER BY 1 | SELECT a, b FROM t ORDER BY 2
            SELECT a FROM t ORDER BY f(a), 1 | SELECT a FROM t ORDER BY f(a), 2
            SELECT "a" FROM t | SELECT "A" FROM t
            SELECT ab c FROM t | SELECT a bc FROM t
            """)
    void namesAndOrdinalsAre(String first, String second) {
        assertNotEquals(QueryOutline.of(first).shape(), QueryOutline.of(second).shape());
    }

    @Test
    void keywordsInStringsAndCommentsDoNotCount() {
        QueryOutline outline = QueryOutline.of("SELECT 'select limit', \"LIMIT\" /* select */ FROM (SELECT 1)");
        assertEquals(2, outline.selects());
        assertFalse(outline.limited());
    }
}
