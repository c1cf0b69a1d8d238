package dev.millrace.driver.query;

import dev.millrace.driver.h2.result.H2Results;
import dev.millrace.planner.optimize.Route;

/**
 * Rows that are ready for the application.
 *
 * @param loadingNanos how much of their time went into reading tables from H2
 * @param fetchingNanos how much longer than H2's own they will take the application to read
 */
public record Answer(Route route, H2Results.Result rows, long rowCount, long loadingNanos, long fetchingNanos) {}
