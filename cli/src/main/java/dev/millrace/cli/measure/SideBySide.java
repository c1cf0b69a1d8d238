package dev.millrace.cli.measure;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.measure.QueryTimer.Run;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Runs a query in plain H2, and in Millrace and any other entrants by turns, and checks the answer of every run. */
public final class SideBySide {
    private final Lane h2;
    private final Connection millrace;
    private final Map<Entrant, Lane> lanes = new EnumMap<>(Entrant.class);
    private final Limits limits;

    /**
     * How often and how long a query runs. 0 seconds stands for no limit.
     *
     * @param warmUps the number of runs between the first and the warm ones, whose times do not count
     * @param runs the number of warm runs, at least 1
     * @param h2CapSeconds after which H2's time becomes a lower bound
     * @param timeoutSeconds after which a run through Millrace fails
     * @param settles whether the warm runs wait for an idle JVM and for free cores
     */
    public record Limits(int warmUps, int runs, int h2CapSeconds, int timeoutSeconds, boolean settles) {}

    /** @param answers by {@link #valuesNumber}, for the runs that did not reach the cap */
    private record Baseline(RunTimes times, Map<Integer, Answer> answers) {}

    public SideBySide(Connection h2, Connection millrace, Limits limits) {
        this.h2 = Lane.withoutKeptResults(h2);
        this.millrace = millrace;
        this.limits = limits;
        lanes.put(Entrant.MILLRACE, Lane.withoutKeptResults(millrace));
    }

    /** Enters a connection to the same database that is limited to one thread. */
    public void addMillraceOnOneThread(Connection connection) {
        lanes.put(Entrant.MILLRACE_ON_ONE_THREAD, Lane.withoutKeptResults(connection));
    }

    /** Enters DuckDB on this many threads. */
    public void addDuckDb(Connection peer, int threads) {
        lanes.put(Entrant.DUCKDB, Lane.ofDuckDb(peer, threads));
    }

    public void addDuckDbOnOneThread(Connection peer) {
        lanes.put(Entrant.DUCKDB_ON_ONE_THREAD, Lane.ofDuckDb(peer, 1));
    }

    public Set<Entrant> entrants() {
        return EnumSet.copyOf(lanes.keySet());
    }

    /** Tells {@code status} what it turns to, outside the timed spans. */
    public Measurement measure(Query query, Consumer<String> status) throws SQLException {
        // Whoever goes second finds the pages read and H2's code compiled, which must not count as a gain.
        status.accept("running in Millrace");
        try (Race race = new Race(query)) {
            race.openTimers();
            Run first = race.run(Entrant.MILLRACE, 0);
            status.accept("running in H2");
            Baseline baseline = runInH2(query);
            status.accept("repeating in Millrace");
            race.expected.putAll(baseline.answers());
            race.check(Entrant.MILLRACE, 0, first, "");
            Map<Entrant, Double> medians = race.warmMedians();
            return new Measurement(
                    query.name(),
                    baseline.times().first(),
                    baseline.times().warm(limits.runs()),
                    (double) first.nanos(),
                    medians,
                    first.answer().rows().size(),
                    Routing.ofLastQuery(millrace),
                    race.difference);
        }
    }

    private Baseline runInH2(Query query) throws SQLException {
        try (QueryTimer timer = new QueryTimer(h2.connection(), limits.h2CapSeconds())) {
            RunTimes times = new RunTimes(limits.h2CapSeconds());
            Map<Integer, Answer> answers = new HashMap<>();
            while (times.count() <= limits.warmUps() + limits.runs() && times.isWorthRepeating()) {
                int round = times.count();
                h2.preparation().run();
                Optional<Run> run = timer.run(query.sql(), query.values(round, h2.connection()));
                times.add(run.map(Run::nanos));
                run.ifPresent(finished -> answers.putIfAbsent(valuesNumber(query, round), finished.answer()));
            }
            return new Baseline(times, answers);
        }
    }

    /** Rounds with the same number have the same answer. */
    private static int valuesNumber(Query query, int round) {
        return query.parameters().isEmpty() ? 0 : round;
    }

    /** The entrants' runs of one query. By taking turns they meet the same machine, and an equally warm JVM. */
    private final class Race implements AutoCloseable {
        private final Query query;
        private final Map<Entrant, QueryTimer> timers = new EnumMap<>(Entrant.class);
        /** H2's answers, and for values that it has not finished, Millrace's first. */
        private final Map<Integer, Answer> expected = new HashMap<>();

        private Optional<String> difference = Optional.empty();

        Race(Query query) {
            this.query = query;
        }

        void openTimers() throws SQLException {
            for (Map.Entry<Entrant, Lane> lane : lanes.entrySet()) {
                int timeout = lane.getKey().isDuckDb() ? 0 : limits.timeoutSeconds();
                timers.put(lane.getKey(), new QueryTimer(lane.getValue().connection(), timeout));
            }
        }

        Map<Entrant, Double> warmMedians() throws SQLException {
            // DuckDB starts new threads when their number changes, which would slow each of its turns.
            List<Entrant> together = new ArrayList<>(lanes.keySet());
            boolean runsApart = together.remove(Entrant.DUCKDB_ON_ONE_THREAD);
            Map<Entrant, List<Long>> times = timeByTurns(together);
            if (runsApart) {
                times.putAll(timeByTurns(List.of(Entrant.DUCKDB_ON_ONE_THREAD)));
            }
            Map<Entrant, Double> medians = new EnumMap<>(Entrant.class);
            times.forEach((entrant, nanos) -> medians.put(entrant, Averages.median(nanos)));
            return medians;
        }

        private Map<Entrant, List<Long>> timeByTurns(List<Entrant> entrants) throws SQLException {
            Map<Entrant, List<Long>> times = new EnumMap<>(Entrant.class);
            for (int round = 1; round <= limits.warmUps() + limits.runs(); round++) {
                // One more untimed round follows, to wake the threads and refill the caches.
                if (limits.settles() && round == Math.max(1, limits.warmUps())) {
                    IdleJvm.await();
                }
                if (limits.settles() && round > limits.warmUps()) {
                    FreeCores.await();
                }
                for (Entrant entrant : entrants) {
                    Run run = run(entrant, round);
                    check(entrant, round, run, "warm run " + round + " of " + entrant.title() + ": ");
                    if (round > limits.warmUps()) {
                        times.computeIfAbsent(entrant, key -> new ArrayList<>()).add(run.nanos());
                    }
                }
            }
            return times;
        }

        Run run(Entrant entrant, int round) throws SQLException {
            requireNonNull(lanes.get(entrant)).preparation().run();
            return requireNonNull(timers.get(entrant))
                    .run(entrant.isDuckDb() ? query.peerSql() : query.sql(), query.values(round, h2.connection()))
                    .orElseThrow(() -> new SQLTimeoutException(
                            entrant.title() + " did not finish within " + limits.timeoutSeconds() + " s"));
        }

        void check(Entrant entrant, int round, Run run, String prefix) {
            Answer right = expected.computeIfAbsent(valuesNumber(query, round), number -> run.answer());
            difference = difference.or(() -> (entrant.isDuckDb()
                            ? AnswerComparison.differenceInValue(right, run.answer(), query.sortColumns())
                            : AnswerComparison.difference(right, run.answer(), query.sortColumns()))
                    .map(text -> prefix + text));
        }

        @Override
        public void close() throws SQLException {
            for (QueryTimer timer : timers.values()) {
                timer.close();
            }
        }
    }
}
