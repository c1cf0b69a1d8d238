package dev.millrace.driver.h2;

/**
 * A user of one database. Connections share plans only if they have the same.
 *
 * @param database a {@link WeakIdentity}, or the URL of a database behind a server
 */
public record Account(Object database, String user) {
    /** Whether the database is known to be closed. */
    public boolean isGone() {
        return database instanceof WeakIdentity embedded && embedded.isGone();
    }
}
