package dev.millrace.cli.compare;

import dev.millrace.cli.console.Messages;
import dev.millrace.cli.input.ScriptStatement;
import dev.millrace.cli.measure.Routing;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What {@code compare} found out about one statement.
 *
 * @param times empty if it was skipped, or failed
 */
public record Outcome(ScriptStatement statement, Verdict verdict, Optional<Times> times) {
    /**
     * The measurements.
     *
     * @param first each side's first run, in which Millrace plans the query and loads the columns that no earlier one used
     * @param warm the medians of each side's later runs
     * @param rows empty if neither side finished
     * @param routing of Millrace's last run
     */
    public record Times(TimePair first, TimePair warm, OptionalLong rows, Routing routing) {}

    /** The comment above the statement, or else its start. */
    public String name() {
        return statement.title().isEmpty() || verdict.kind() == Verdict.Kind.SKIPPED
                ? Messages.abbreviated(shownSql(), 200)
                : statement.title();
    }

    /** A statement that was skipped may be one that sets a password. */
    public String shownSql() {
        return verdict.kind() == Verdict.Kind.SKIPPED ? statement.beforeFirstString() : statement.sql();
    }
}
