package dev.millrace.driver.query;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagedTextTest {
    private static final String ROWS = "SELECT a FROM t WHERE b = 1 AND c = ?";

    @ParameterizedTest
    @ValueSource(
            strings = {
                ROWS + " LIMIT 10",
                ROWS + " LIMIT ? OFFSET (2 * ?);",
                ROWS + " offset 10 rows fetch next 10 rows only -- page 2",
                "select /* page */ a from T where b = 1 and c = ? LIMIT 5, 5"
            })
    void pagesOfTheSameRowsBelongTogether(String page) {
        PagedText all = PagedText.of(ROWS);
        PagedText text = PagedText.of(page);
        assertEquals(List.of(all.shape(), all.values()), List.of(text.shape(), text.values()));
        assertNotEquals(all.window(), text.window());
        assertFalse(text.windowParameters().get(0));
    }

    @Test
    void innerLimitEndsWithItsQuery() {
        PagedText text = PagedText.of("SELECT * FROM (SELECT a FROM t ORDER BY a LIMIT ?) WHERE a > ? OFFSET ?");
        assertEquals("{0, 2}", text.windowParameters().toString());
        assertFalse(text.sorted());
    }

    @Test
    void otherValuesAreOtherRows() {
        assertNotEquals(
                PagedText.of(ROWS).values(),
                PagedText.of(ROWS.replace('1', '2')).values());
    }

    @Test
    void numberedParametersMayAllBelongToTheLimit() {
        assertEquals(
                "{0, 1}",
                PagedText.of("SELECT a FROM t WHERE b = ?2 LIMIT ?1")
                        .windowParameters()
                        .toString());
    }
}
