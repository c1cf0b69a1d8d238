package dev.millrace.planner.catalog;

import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The schema as one session sees it at one moment. */
public interface Catalog {
    /**
     * Finds a table or view. Repeated calls return the same object.
     *
     * @param schema null for the session's current schema
     * @throws UnsupportedQueryException if the object exists but only H2 can read it
     */
    Optional<Relation> find(@Nullable String schema, String name);

    /** Finds a table or view along the schema search path, which H2 tries last. */
    Optional<Relation> findOnSearchPath(String name);

    default Extensions extensions() {
        return Extensions.NONE;
    }

    /**
     * Whether H2 makes the same of two queries: it parses both, and prints them alike.
     *
     * @param written one that it has accepted
     * @param printed one that it may reject, which counts as a difference
     * @param checkpoint is called between the steps, and throws to stop
     */
    boolean readsAlike(String written, String printed, Runnable checkpoint);
}
