package dev.millrace.driver.h2;

/** What H2's own plan for a query promises, for any values of its parameters. */
public enum Outlook {
    /** It reads few rows, as unique keys and the sizes of its tables prove. */
    BOUNDED,
    /** It is estimated to read few rows. */
    SMALL,
    /** It hands rows out as it finds them, and the caller may not want them all. */
    STREAMS,
    /** Only planning can tell. */
    UNKNOWN
}
