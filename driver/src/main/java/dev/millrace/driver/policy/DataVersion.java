package dev.millrace.driver.policy;

/**
 * The state of the tables that a query reads.
 *
 * @param tables a hash of which they are, since one text reads others in each schema, and among temporary tables
 * @param changes grows when one of them changes
 */
public record DataVersion(long tables, long changes) {
    /** In place of the changes, for a server that has not been asked. */
    public static final long UNKNOWN = -1;
}
