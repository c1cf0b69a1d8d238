package dev.millrace.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Mode verify raises no false alarm where SQL leaves choices open. */
class VerifyFuzzTest {
    private static final int QUERIES = Integer.getInteger("fuzz.verify.count", 200);

    @Test
    void openChoicesAreNoDifference() throws SQLException {
        Fuzzer fuzzer = new Fuzzer(100, tuning -> tuning.inMode("verify"));
        assertEquals("", fuzzer.play(RunLength.SEED, QUERIES));
        assertTrue(fuzzer.tally().percentOn("engine") > 60, fuzzer.tally()::toString);
    }
}
