package dev.millrace.driver.command;

import dev.millrace.driver.config.Setting;
import dev.millrace.planner.explain.ExplainFormat;
import dev.millrace.planner.explain.ExplainView;

/** One of Millrace's own statements, or an EXPLAIN of H2's that Millrace may have to answer. */
sealed interface MillraceCommand {
    /** {@code SET MILLRACE name = value}. */
    record SetSetting(Setting setting, String value) implements MillraceCommand {}

    /** {@code SHOW MILLRACE topic}. */
    record Show(Topic topic) implements MillraceCommand {}

    /**
     * {@code EXPLAIN MILLRACE view FORMAT format query}.
     *
     * @param plain whether it lacks the word MILLRACE, and so is H2's to answer if H2 would run the query
     */
    record Explain(ExplainView view, ExplainFormat format, String query, boolean plain) implements MillraceCommand {}

    /** What can be shown. An underscore separates words. */
    enum Topic {
        LAST_QUERY,
        QUERIES,
        CACHE,
        SETTINGS,
        REWRITERS
    }
}
