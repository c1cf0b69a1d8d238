package dev.millrace.driver.history;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.optimize.Route;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LessonsTest {
    private static final long MILLI = 1_000_000;

    private final Lessons lessons = new Lessons();

    @Test
    void pausesOfAFastQueryTeachNothing() {
        for (int run = 0; run < 100; run++) {
            lessons.ranUnplanned(run % 3 == 0 ? 2_000 : 40 * MILLI);
        }
        assertFalse(lessons.distrustsTriage());
    }

    @Test
    void threeLongRunsInARowEndTheTriageUntilAThousandAreQuick() {
        for (int run = 0; run < 3; run++) {
            assertFalse(lessons.distrustsTriage());
            lessons.ranUnplanned(5 * MILLI);
        }
        assertTrue(lessons.distrustsTriage());
        for (int run = 0; run < 1500; run++) {
            assertTrue(lessons.distrustsTriage());
            lessons.ran(new QueryRecord(run == 499 ? Route.ENGINE : Route.H2, "", 0, 2_000, 1));
        }
        assertFalse(lessons.distrustsTriage());
    }

    @Test
    void correctionScalesWithTheEstimate() {
        lessons.ranInH2(1000 * MILLI, MILLI);
        assertTrue(lessons.favoursEngine(20 * MILLI, MILLI));
        assertFalse(lessons.favoursEngine(20 * MILLI, MILLI / 1000.0));
    }

    @Test
    void trialsGetRarerWhileTheEngineWins() {
        List<Integer> trials = new ArrayList<>();
        for (int run = 0; run < 2000; run++) {
            if (lessons.takeTrial(100 * MILLI) > 0) {
                trials.add(run);
            }
            lessons.ranInEngine(MILLI);
        }
        assertEquals(List.of(64, 256, 1024), trials);
    }

    @Test
    void engineThatLostGetsAnotherChanceMuchLater() {
        for (int run = 0; run < 12; run++) {
            assertEquals(0, lessons.takeTrial(MILLI));
            lessons.ranInEngine(2 * MILLI);
        }
        assertEquals(2 * MILLI + 1, lessons.takeTrial(MILLI));
        lessons.h2Won(MILLI, MILLI, MILLI / 2.0);
        int runsInH2 = 0;
        for (; !lessons.favoursEngine(MILLI / 2.0, MILLI); runsInH2++) {
            lessons.ranInH2(MILLI, MILLI);
        }
        assertEquals(2000, runsInH2);
    }
}
