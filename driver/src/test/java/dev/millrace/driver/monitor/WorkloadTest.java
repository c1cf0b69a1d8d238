package dev.millrace.driver.monitor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.driver.policy.Reasons;
import dev.millrace.planner.optimize.Route;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkloadTest {
    private static final Workload.User ANN = new Workload.User("ANN", 1);

    @Test
    void slowShapesOutliveAStreamOfQuickOnes() {
        Workload workload = new Workload();
        for (int shape = 0; shape < 5 * Workload.MAX_SHAPES; shape++) {
            workload.history(ANN, shape, "SELECT c" + shape)
                    .add(new QueryRecord(null, Route.H2, Reasons.CANCELLED, List.of(), 0, shape == 3 ? 9 : 1, 0));
        }
        List<ShapeHistory.Summary> kept = workload.summaries(user -> true);
        assertTrue(kept.size() <= Workload.MAX_SHAPES);
        assertEquals("SELECT c3", kept.get(0).text());
    }
}
