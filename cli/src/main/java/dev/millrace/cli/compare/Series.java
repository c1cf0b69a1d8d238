package dev.millrace.cli.compare;

import dev.millrace.cli.compare.Outcome.Time;
import dev.millrace.cli.measure.Averages;
import dev.millrace.cli.measure.QueryTimer;
import dev.millrace.cli.measure.SideBySide;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The runs of one query on one side. */
final class Series {
    private final ColdRuns runs;
    private final QueryTimer timer;
    private final String sql;
    private final Time cap;

    private final List<Long> nanos = new ArrayList<>();
    /** The first answer, and the first one that is not the same. */
    private final List<Fetched> answers = new ArrayList<>();

    private long spent;
    private boolean capped;
    private boolean failed;

    Series(ColdRuns runs, QueryTimer timer, String sql, int capSeconds) {
        this.runs = runs;
        this.timer = timer;
        this.sql = sql;
        this.cap = new Time(capSeconds * 1e9, true);
    }

    void run() throws SQLException {
        failed = true;
        Optional<QueryTimer.Timed<Fetched>> run = runs.run(timer, sql);
        failed = false;
        capped = run.isEmpty();
        run.ifPresent(finished -> {
            nanos.add(finished.nanos());
            spent += finished.nanos();
            if (answers.size() < 2 && !answers.contains(finished.value())) {
                answers.add(finished.value());
            }
        });
    }

    /** A slow query has warmed itself up, and is not worth the wait. */
    boolean isWorthRepeating() {
        return !capped && spent < SideBySide.H2_REPEAT_SECONDS * 1e9;
    }

    /** Whether the last run was stopped. */
    boolean isCapped() {
        return capped;
    }

    /** Whether the last run raised an error. */
    boolean hasFailed() {
        return failed;
    }

    /** Empty if the first run was stopped. */
    List<Fetched> answers() {
        return answers;
    }

    Time first() {
        return nanos.isEmpty() ? cap : new Time((double) nanos.get(0), false);
    }

    /** The median of the runs after the first, if there were any. */
    Time warm() {
        return nanos.size() < 2 ? first() : new Time(Averages.median(nanos.subList(1, nanos.size())), false);
    }
}
