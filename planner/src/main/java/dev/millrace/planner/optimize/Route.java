package dev.millrace.planner.optimize;

import java.util.Locale;

/** Where a query runs. */
public enum Route {
    /** The original text, in H2. */
    H2,
    ENGINE;

    /** The name that users see. */
    public String label() {
        return name().toLowerCase(Locale.ENGLISH);
    }
}
