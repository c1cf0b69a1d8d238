package dev.millrace.cli.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.input.Quoting;
import dev.millrace.cli.input.SqlSource;
import dev.millrace.cli.measure.Routing;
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
                summary.finished().stream().map(Outcome.Times::speedupText).toList());
        Summary.Totals totals = summary.totals().orElseThrow();
        assertEquals(
                List.of(4, "17.5x", 3, "2.0x"),
                List.of(totals.queries(), totals.speedup(), totals.rated(), totals.meanSpeedup()));
        assertTrue(summary.remarkOnQuickQueries().isPresent());
        assertEquals(
                "+0.20 ms",
                new Summary(outcomes.subList(0, 1)).totals().orElseThrow().speedup());
        assertEquals(Optional.empty(), new Summary(outcomes.subList(1, 4)).remarkOnQuickQueries());
    }

    private static Outcome outcome(String route, double h2Millis, double millis) throws BadInputException {
        Outcome.Time warm = new Outcome.Time(millis * 1e6, false);
        return new Outcome(
                new SqlSource("test", "SELECT 1").statements(Quoting.STANDARD).get(0),
                Verdict.SAME,
                Optional.of(new Outcome.Times(
                        new Outcome.Time(h2Millis * 1e6, false),
                        warm,
                        warm,
                        OptionalLong.of(1),
                        new Routing(route, ""))));
    }
}
