package dev.millrace.driver.route;

import dev.millrace.driver.config.Setting;

/** One of Millrace's own statements. */
sealed interface MillraceCommand {
    /** {@code SET MILLRACE name = value}. */
    record SetSetting(Setting setting, String value) implements MillraceCommand {}

    /** {@code SHOW MILLRACE LAST QUERY}. */
    record ShowLastQuery() implements MillraceCommand {}

    /** {@code SHOW MILLRACE REWRITERS}. */
    record ShowRewriters() implements MillraceCommand {}

    /** {@code EXPLAIN MILLRACE query}. */
    record Explain(String query) implements MillraceCommand {}
}
