package dev.millrace.cli.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.input.Quoting;
import dev.millrace.cli.input.SqlSource;
import dev.millrace.cli.measure.Routing;
import dev.millrace.cli.measure.Time;
import dev.millrace.planner.type.ReasonCode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class SummaryTest {
    @Test
    void onlyAQuickQueryThatStaysInH2ShowsAddedTimeInsteadOfARatio() throws BadInputException {
        List<Outcome> outcomes = List.of(
                outcome("h2", 0.1, 0.3), outcome("engine", 0.2, 0.4), outcome("h2", 0.5, 2), outcome("engine", 64, 1));
        Summary summary = new Summary(outcomes);
        assertEquals(
                List.of("+0.20 ms", "0.50x", "0.25x", "64.0x"),
                summary.finished().stream().map(times -> times.warm().speedup()).toList());
        Summary.Total warm = summary.totals().orElseThrow().warm();
        assertEquals(List.of("17.5x", 3, "2.0x"), List.of(warm.sums().speedup(), warm.rated(), warm.meanSpeedup()));
        assertEquals(
                "+0.20 ms",
                new Summary(outcomes.subList(0, 1))
                        .totals()
                        .orElseThrow()
                        .warm()
                        .sums()
                        .speedup());
        assertTrue(summary.remarks().toString().contains("under 1 ms"));
        assertFalse(new Summary(outcomes.subList(1, 4)).remarks().toString().contains("under 1 ms"));
    }

    @Test
    void firstRunsHaveARatioOfTheirOwnUnlessBothWereInH2() throws BadInputException {
        Summary summary = new Summary(List.of(outcome("engine", 64, 1), outcome("h2", 900, 900)));
        assertEquals(
                List.of("12.8x", "-"),
                summary.finished().stream()
                        .map(times -> times.first().speedup())
                        .toList());
        Summary.Total first = summary.totals().orElseThrow().first();
        assertEquals(List.of(1, "12.8x"), List.of(first.rated(), first.meanSpeedup()));
        assertTrue(summary.remarks().get(0).startsWith("First runs"));
    }

    /** H2's first run takes twice as long as a warm one, and Millrace's ten times. */
    private static Outcome outcome(String route, double h2Millis, double millis) throws BadInputException {
        Routing routing = new Routing(route, "", ReasonCode.PLAN_ESTIMATED_FASTER);
        return new Outcome(
                new SqlSource("test", "SELECT 1").statements(Quoting.STANDARD).get(0),
                Verdict.SAME,
                Optional.of(new Outcome.Times(
                        TimePair.ofFirstRuns(time(2 * h2Millis), time(10 * millis), routing),
                        TimePair.ofWarmRuns(time(h2Millis), time(millis), routing),
                        OptionalLong.of(1),
                        routing)));
    }

    private static Time time(double millis) {
        return new Time(millis * 1e6, false);
    }
}
