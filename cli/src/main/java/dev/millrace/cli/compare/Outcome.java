package dev.millrace.cli.compare;

import dev.millrace.cli.console.Figures;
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
    /** A time in nanoseconds, which is only a lower bound if the run was stopped at the cap. */
    public record Time(double nanos, boolean capped) {
        String excessOver(Time other) {
            return (nanos < other.nanos ? "-" : "+") + Figures.millis(Math.abs(nanos - other.nanos));
        }

        @Override
        public String toString() {
            return (capped ? ">" : "") + Figures.millis(nanos);
        }
    }

    /**
     * The measurements.
     *
     * @param h2 the median of H2's warm runs
     * @param first Millrace's first run, which plans the query and loads the columns that no earlier query has used
     * @param warm the median of Millrace's later runs
     * @param rows empty if neither side finished
     * @param routing of Millrace's last run
     */
    public record Times(Time h2, Time first, Time warm, OptionalLong rows, Routing routing) {
        private static final double QUICK_NANOS = 1e6;

        /**
         * Whether H2 ran it on both sides, in under a millisecond. What Millrace adds is then mostly code that this new JVM
         * has not compiled yet, so a ratio would say nothing about an application.
         */
        public boolean isTooQuickForARatio() {
            return routing.isH2() && h2.nanos() < QUICK_NANOS && warm.nanos() < QUICK_NANOS;
        }

        public double speedup() {
            return h2.nanos() / warm.nanos();
        }

        /** With a mark if it is only a bound; the added time if it is {@linkplain #isTooQuickForARatio too quick}. */
        public String speedupText() {
            if (isTooQuickForARatio()) {
                return warm.excessOver(h2);
            }
            if (h2.capped() && warm.capped()) {
                return "-";
            }
            return (h2.capped() ? ">" : warm.capped() ? "<" : "") + Figures.ratio(speedup());
        }
    }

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
