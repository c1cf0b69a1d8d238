package dev.millrace.cli.compare;

import dev.millrace.cli.measure.QueryTimer;
import dev.millrace.cli.measure.RunTimes;
import dev.millrace.cli.measure.Time;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The runs of one query on one side. */
final class Series {
    private final ColdRuns runs;
    private final QueryTimer timer;
    private final String sql;
    private final RunTimes times;

    /** The first answer, and the first one that is not the same. */
    private final List<Fetched> answers = new ArrayList<>();

    private boolean failed;

    Series(ColdRuns runs, QueryTimer timer, String sql, int capSeconds) {
        this.runs = runs;
        this.timer = timer;
        this.sql = sql;
        this.times = new RunTimes(capSeconds);
    }

    void run() throws SQLException {
        failed = true;
        Optional<QueryTimer.Timed<Fetched>> run = runs.run(timer, sql);
        failed = false;
        times.add(run.map(QueryTimer.Timed::nanos));
        run.ifPresent(finished -> {
            if (answers.size() < 2 && !answers.contains(finished.value())) {
                answers.add(finished.value());
            }
        });
    }

    boolean isWorthRepeating() {
        return times.isWorthRepeating();
    }

    /** Whether the last run raised an error. */
    boolean hasFailed() {
        return failed;
    }

    /** Empty if every run was stopped. */
    List<Fetched> answers() {
        return answers;
    }

    Time first() {
        return times.first();
    }

    /** The median of the runs after the first. */
    Time warm() {
        return times.warm(Integer.MAX_VALUE);
    }
}
