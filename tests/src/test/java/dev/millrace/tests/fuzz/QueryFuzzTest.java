package dev.millrace.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** Random queries give H2's answers on every route. */
class QueryFuzzTest {
    /** A fault that fails most queries must not keep the shrinker busy for hours. */
    private static final int MOST_FINDINGS = RunLength.QUERIES / 1000 + 1;

    @Test
    void answersAreThoseOfH2() throws SQLException {
        Fuzzer fuzzer = new Fuzzer();
        Tally tally = fuzzer.tally();
        List<Finding> findings = new ArrayList<>();
        for (long seed = RunLength.SEED; tally.total() < RunLength.QUERIES && findings.size() < MOST_FINDINGS; seed++) {
            fuzzer.play(seed).stream().limit(1).forEach(findings::add);
        }
        System.out.println(tally);
        assertEquals("", reportEachKind(findings));
        assumeTrue(tally.total() >= 1000, "the shares of a few rounds say little");
        // H2 agrees with itself, so a run that mostly falls back or fails would prove nothing.
        assertAll(
                tally.toString(),
                () -> assertTrue(tally.percentOn("engine") > 60, "engine"),
                () -> assertTrue(tally.percentOn("hybrid") > 4, "hybrid"),
                () -> assertTrue(tally.percentOn("rewritten") > 0.5, "rewritten"),
                () -> assertTrue(tally.percentOn("h2") < 22, "h2"),
                () -> assertTrue(tally.percentSpilled() > 2, "spilled"),
                () -> assertTrue(tally.percentOf(Verdict.Kind.UNDECIDED_ERROR) < 1, "undecided errors"));
    }

    private static String reportEachKind(List<Finding> findings) throws SQLException {
        Set<String> kinds = new HashSet<>();
        StringJoiner reports = new StringJoiner("\n\n");
        for (Finding finding : findings) {
            Finding shrunk = finding.shrunk();
            if (kinds.add(shrunk.kind())) {
                reports.add(shrunk.report());
            }
        }
        return reports.toString();
    }
}
