package dev.millrace.driver.route;

import dev.millrace.driver.config.Mode;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Route;

/** The reasons for a route that do not come from an exception. */
final class Reasons {
    static final String OFF = "mode is off, by setting or hint";
    static final String NOT_A_SELECT = "only SELECT, WITH, VALUES and TABLE statements are planned";
    static final String UPDATABLE = "the result set is updatable";
    static final String NESTED = "called from within a running statement";
    static final String CHEAP = "cheap by H2's own plan";
    static final String STREAMS = "H2 hands out the first rows without reading the others";
    static final String REUSED = "the tables are unchanged, so the last result is reused";
    static final String H2_TRIED = "H2 was tried, to compare its time with the engine's";
    static final String H2_MEASURED_FASTER = "H2 was measured to be faster";
    static final String H2_MEASURED_SLOWER = "H2 was measured to be far slower than estimated";
    static final String WORTH_LOADING =
            "the engine is estimated to be faster once its columns are loaded, which H2's runs have paid for";
    static final String ONE_REMOTE_TABLE = "it reads one table, which costs the server less than sending the rows";
    static final String SCHEMA_CHANGED = "the schema changed while the query started";
    static final String REMOTE_VERIFY = "mode verify needs an embedded database, where both runs can share a snapshot";
    static final String BOUND_ELSEWHERE = "the current schema has changed since the statement was prepared";
    static final String CANCELLED = "cancelled or timed out";

    private Reasons() {}

    static String of(Decision decision, Mode mode) {
        if (decision.route() == Route.H2) {
            return decision.holdsForAnyValues()
                    ? "H2 reads no more rows than it returns"
                    : "H2 is estimated to be faster";
        }
        if (mode.ignoresCost()) {
            return of(mode);
        }
        return decision.route() == Route.REWRITTEN
                ? "H2 is estimated to be faster with other SQL"
                : "the engine is estimated to be faster";
    }

    /** For a mode that ignores costs. */
    static String of(Mode mode) {
        return mode == Mode.VERIFY
                ? "mode is verify: H2 ran the query too, and its rows are returned"
                : "mode is engine, by setting or hint";
    }
}
