package dev.millrace.driver.query;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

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

    @Test
    void onlyTablesCountTowardsAJoin() {
        assertNull(QueryOutline.of("SELECT a IS DISTINCT FROM b" + ", c".repeat(200) + " FROM t")
                .excess());
        String join = " JOIN t ON a IS DISTINCT FROM b AND EXTRACT(DAY FROM d) = (SELECT MAX(n) FROM u)";
        assertNull(QueryOutline.of("SELECT a FROM t" + join.repeat(127)).excess());
        assertEquals(
                "too large to be planned: more than 128 tables in one join",
                QueryOutline.of("SELECT a FROM t" + join.repeat(128)).excess().text());
    }
}
