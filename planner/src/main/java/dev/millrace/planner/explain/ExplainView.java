package dev.millrace.planner.explain;

/** What EXPLAIN MILLRACE shows below the route. */
public enum ExplainView {
    /** The plan that would run. */
    PLAN,
    /** That plan, with what each operator did when it ran. */
    ANALYZE,
    /** The plan as bound. */
    LOGICAL,
    REWRITES,
    MEMO;

    /** Whether it shows the optimizer's work, which must then be done even for a query that stays in H2. */
    public boolean showsSearch() {
        return this == REWRITES || this == MEMO;
    }
}
