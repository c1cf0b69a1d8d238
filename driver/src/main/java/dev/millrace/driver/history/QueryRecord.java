package dev.millrace.driver.history;

import dev.millrace.planner.optimize.Route;

/**
 * What happened to one query.
 *
 * @param rows -1 if that is not known, because the query failed or its result is lazy
 */
public record QueryRecord(Route route, String reason, long planningNanos, long executionNanos, long rows) {
    public long totalNanos() {
        return planningNanos + executionNanos;
    }
}
