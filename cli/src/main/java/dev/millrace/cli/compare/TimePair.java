package dev.millrace.cli.compare;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.measure.Routing;
import dev.millrace.cli.measure.Time;

/** Times of one kind on both sides: first runs, or warm ones. */
public record TimePair(Time h2, Time millrace, Rating rating) {
    private static final double QUICK_NANOS = 1e6;

    /** What may fairly be said about the two times. */
    public enum Rating {
        RATIO,
        /**
         * H2 ran it on both sides, in under a millisecond. What Millrace adds is then mostly code that this new JVM has not
         * compiled yet, so a ratio would say nothing about an application.
         */
        ADDED_TIME,
        /** H2 did both first runs, so the earlier one has read the pages and compiled the code for the later. */
        NONE
    }

    static TimePair ofFirstRuns(Time h2, Time millrace, Routing routing) {
        return new TimePair(h2, millrace, routing.isH2() ? Rating.NONE : Rating.RATIO);
    }

    static TimePair ofWarmRuns(Time h2, Time millrace, Routing routing) {
        boolean quick = routing.isH2() && h2.nanos() < QUICK_NANOS && millrace.nanos() < QUICK_NANOS;
        return new TimePair(h2, millrace, quick ? Rating.ADDED_TIME : Rating.RATIO);
    }

    /** With a mark if it is only a bound. */
    public String speedup() {
        if (rating == Rating.NONE || (h2.capped() && millrace.capped())) {
            return "-";
        }
        if (rating == Rating.ADDED_TIME) {
            double added = millrace.nanos() - h2.nanos();
            return (added < 0 ? "-" : "+") + Figures.millis(Math.abs(added));
        }
        return (h2.capped() ? ">" : millrace.capped() ? "<" : "") + Figures.ratio(h2.nanos() / millrace.nanos());
    }
}
