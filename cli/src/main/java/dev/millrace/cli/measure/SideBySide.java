package dev.millrace.cli.measure;

import dev.millrace.cli.measure.QueryTimer.Run;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs a query in plain H2 and then through Millrace, and checks the answer of every Millrace run. */
public final class SideBySide {
    /** H2 gets repeated runs to warm up too, until they add up to this; a longer run has warmed itself up. */
    public static final int H2_REPEAT_SECONDS = 2;

    private final Connection h2;
    private final Connection millrace;
    private final Limits limits;

    /**
     * How often and how long a query runs. 0 seconds stands for no limit.
     *
     * @param runs the number of warm runs, at least 1
     * @param h2CapSeconds after which H2's time becomes a lower bound
     * @param timeoutSeconds after which a run through Millrace fails
     */
    public record Limits(int runs, int h2CapSeconds, int timeoutSeconds) {}

    private record Baseline(double nanos, Answer answer) {}

    public SideBySide(Connection h2, Connection millrace, Limits limits) {
        this.h2 = h2;
        this.millrace = millrace;
        this.limits = limits;
    }

    /** Tells {@code status} what it turns to, outside the timed spans. */
    public Measurement measure(Query query, Consumer<String> status) throws SQLException {
        status.accept("running in H2");
        Optional<Baseline> baseline = runInH2(query);
        status.accept("running in Millrace");
        try (QueryTimer timer = new QueryTimer(millrace, limits.timeoutSeconds())) {
            Run first = runToEnd(timer, query);
            Answer expected = baseline.map(Baseline::answer).orElse(first.answer());
            Optional<String> difference = AnswerComparison.difference(expected, first.answer(), query.sortColumns());
            List<Long> warm = new ArrayList<>();
            while (warm.size() < limits.runs()) {
                Run run = runToEnd(timer, query);
                warm.add(run.nanos());
                if (difference.isEmpty()) {
                    difference = AnswerComparison.difference(expected, run.answer(), query.sortColumns())
                            .map(text -> "warm run " + warm.size() + ": " + text);
                }
            }
            return new Measurement(
                    baseline.map(Baseline::nanos).orElse(limits.h2CapSeconds() * 1e9),
                    baseline.isEmpty(),
                    (double) first.nanos(),
                    Averages.median(warm),
                    first.answer().rows().size(),
                    Routing.ofLastQuery(millrace),
                    difference);
        }
    }

    /** Empty if the first run reached the cap. */
    private Optional<Baseline> runInH2(Query query) throws SQLException {
        try (QueryTimer timer = new QueryTimer(h2, limits.h2CapSeconds())) {
            Optional<Run> first = timer.run(query.sql());
            if (first.isEmpty()) {
                return Optional.empty();
            }
            List<Long> warm = new ArrayList<>();
            long spent = first.get().nanos();
            while (warm.size() < limits.runs() && spent < H2_REPEAT_SECONDS * 1_000_000_000L) {
                Optional<Run> run = timer.run(query.sql());
                if (run.isEmpty()) {
                    break;
                }
                warm.add(run.get().nanos());
                spent += run.get().nanos();
            }
            double nanos = warm.isEmpty() ? (double) first.get().nanos() : Averages.median(warm);
            return Optional.of(new Baseline(nanos, first.get().answer()));
        }
    }

    private Run runToEnd(QueryTimer timer, Query query) throws SQLException {
        return timer.run(query.sql())
                .orElseThrow(() ->
                        new SQLTimeoutException("Millrace did not finish within " + limits.timeoutSeconds() + " s"));
    }
}
