package dev.millrace.driver.history;

import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.syntax.SqlText;
import java.util.concurrent.atomic.LongAdder;

/** The runs of all queries of one user that differ only in their values. */
public final class ShapeHistory {
    private static final int MAX_TEXT_LENGTH = 2000;

    private final String user;
    private final String text;
    private final LongAdder calls = new LongAdder();
    private final LongAdder nanos = new LongAdder();
    private final Lessons lessons = new Lessons();
    private volatile Outcome last = new Outcome(Route.H2, "");
    private volatile boolean dropped;

    private record Outcome(Route route, String reason) {}

    /** One row of SHOW MILLRACE QUERIES, with the route and the reason of the last run. */
    public record Summary(String user, String text, long calls, Route route, String reason, long totalNanos) {}

    ShapeHistory(String user, String sql) {
        String shape = SqlText.withoutValues(sql);
        this.user = user;
        this.text = shape.length() > MAX_TEXT_LENGTH ? shape.substring(0, MAX_TEXT_LENGTH) + "..." : shape;
    }

    public void add(QueryRecord run) {
        calls.increment();
        nanos.add(run.totalNanos());
        lessons.ran(run);
        // Many threads run one shape, and a write on each run would make them wait for each other's caches.
        if (last.route() != run.route() || !last.reason().equals(run.reason())) {
            last = new Outcome(run.route(), run.reason());
        }
    }

    /** Without values and comments. */
    public String text() {
        return text;
    }

    public Route lastRoute() {
        return last.route();
    }

    public long calls() {
        return calls.sum();
    }

    public long totalNanos() {
        return nanos.sum();
    }

    public Lessons lessons() {
        return lessons;
    }

    /** Whether it has made room for other shapes, so that whoever kept it should ask again. */
    public boolean isDropped() {
        return dropped;
    }

    void drop() {
        dropped = true;
    }

    Summary summary() {
        Outcome outcome = last;
        return new Summary(user, text, calls(), outcome.route(), outcome.reason(), totalNanos());
    }
}
