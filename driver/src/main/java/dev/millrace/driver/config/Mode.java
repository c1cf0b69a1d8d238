package dev.millrace.driver.config;

/** When a connection uses the engine. */
public enum Mode {
    /** Where it is estimated to be faster. */
    AUTO,
    /** Whenever it can run the query. */
    ENGINE,
    /** Never. */
    OFF,
    /** Whenever it can, but only to compare its answer with H2's, which is the one returned. */
    VERIFY;

    /** Whether the engine runs a query even where H2 is estimated to be faster. */
    public boolean ignoresCost() {
        return this == ENGINE || this == VERIFY;
    }
}
