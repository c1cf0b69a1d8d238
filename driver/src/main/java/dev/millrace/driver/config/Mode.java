package dev.millrace.driver.config;

/** When a connection uses the engine. */
public enum Mode {
    /** Where it is estimated to be faster. */
    AUTO,
    /** Whenever it can run the query. */
    ENGINE,
    /** Never. */
    OFF
}
