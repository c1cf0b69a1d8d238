package dev.millrace.planner.plan;

/** The window functions. AGGREGATE stands for any {@link AggregateFunction} over a frame. */
public enum WindowFunction {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    LAG,
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    NTH_VALUE,
    NTH_VALUE_FROM_LAST,
    RATIO_TO_REPORT,
    AGGREGATE
}
