package dev.millrace.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Pages repeat and lose no row where H2's do not, whatever happens to the estimates, the store and the memory. */
class PagingFuzzTest {
    /** A query has about three pages. */
    private static final int QUERIES = Integer.getInteger("fuzz.paging.count", Math.max(150, RunLength.QUERIES / 30));

    @Test
    void pagesHoldEachRowOnce() throws SQLException {
        PagingFuzzer fuzzer = new PagingFuzzer();
        String failures = fuzzer.play(RunLength.SEED, QUERIES);
        System.out.println(fuzzer);
        assertEquals("", failures);
        // H2's pages agree with each other, so a run that stays there would prove nothing.
        assertTrue(fuzzer.percentOfOpenOutsideH2() > 20, fuzzer::toString);
        assertTrue(fuzzer.percentOfOrderedOnSeveralRoutes() > 20, fuzzer::toString);
    }
}
