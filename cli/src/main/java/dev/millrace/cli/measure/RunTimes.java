package dev.millrace.cli.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The times of one query on one side. The first run never stands in for a warm one. */
public final class RunTimes {
    /** A query is repeated until its runs add up to this, and at least once. */
    public static final int REPEAT_SECONDS = 2;

    private final Time cap;
    private final List<Time> times = new ArrayList<>();
    private double spent;

    public RunTimes(int capSeconds) {
        this.cap = new Time(capSeconds * 1e9, true);
    }

    /** Takes the time of a run, or nothing if it was stopped at the cap. */
    public void add(Optional<Long> nanos) {
        Time time = nanos.map(finished -> new Time((double) finished, false)).orElse(cap);
        times.add(time);
        spent += time.nanos();
    }

    public int count() {
        return times.size();
    }

    public boolean isWorthRepeating() {
        return times.size() < 2 || (!times.get(times.size() - 1).capped() && spent < REPEAT_SECONDS * 1e9);
    }

    public Time first() {
        return times.get(0);
    }

    /** The median of the runs after the first, or of the last so many of them. It takes two runs. */
    public Time warm(int mostRuns) {
        List<Time> warm = times.subList(Math.max(1, times.size() - mostRuns), times.size());
        double median =
                Averages.median(warm.stream().map(time -> (long) time.nanos()).toList());
        return new Time(median, warm.stream().anyMatch(Time::capped));
    }
}
