package dev.millrace.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Random queries give H2's answers on every route. */
class QueryFuzzTest {
    @Test
    void answersAreThoseOfH2() throws SQLException {
        Fuzzer fuzzer = new Fuzzer();
        Tally tally = fuzzer.tally();
        for (long seed = RunLength.SEED; tally.total() < RunLength.QUERIES; seed++) {
            for (Fuzzer.Finding finding : fuzzer.play(seed)) {
                fail(finding.report());
            }
        }
        System.out.println(tally);
        assumeTrue(tally.total() >= 1000, "the shares of a few rounds say little");
        // H2 agrees with itself, so a run that mostly falls back or fails would prove nothing.
        assertAll(
                tally.toString(),
                () -> assertTrue(tally.percentOn("engine") > 60, "engine"),
                () -> assertTrue(tally.percentOn("hybrid") > 4, "hybrid"),
                () -> assertTrue(tally.percentOn("rewritten") > 0.5, "rewritten"),
                () -> assertTrue(tally.percentOn("h2") < 22, "h2"),
                () -> assertTrue(tally.percentOf(Verdict.Kind.OMITTED_ERROR) < 2, "omitted errors"));
    }
}
