package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Scalar;

/**
 * One end of a run-time filter. A join publishes the values of a build key under the id, and scans below its probe
 * side test a column against them.
 */
public record DynamicFilter(int id, Scalar key) {}
