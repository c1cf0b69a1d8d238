package dev.millrace.driver.route;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class MisjudgedQueriesTest {
    private static final String SQL = "SELECT SUM(v) FROM t WHERE state = ?";
    private static final long SECOND = 1_000_000_000;

    private final MisjudgedQueries misjudged = new MisjudgedQueries();

    @Test
    void onlyALongRunEndsTheTriage() {
        misjudged.ranInH2(SQL, SECOND / 1000);
        assertFalse(misjudged.contains(SQL));
        misjudged.ranInH2(SQL, SECOND);
        assertTrue(misjudged.contains(SQL));
    }

    @Test
    void confirmedTextStaysCheapHoweverLongItRuns() {
        assertFalse(misjudged.confirmCheap(SQL));
        misjudged.ranInH2(SQL, SECOND);
        assertTrue(misjudged.confirmCheap(SQL));
        misjudged.ranInH2(SQL, SECOND);
        assertFalse(misjudged.contains(SQL));
    }
}
