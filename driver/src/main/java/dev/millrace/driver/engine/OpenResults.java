package dev.millrace.driver.engine;

import dev.millrace.executor.vector.ResultRows;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The results of one connection that have a temporary file. H2 does not close a connection's result sets with it, so
 * this does. They are held weakly, as the file of an abandoned one goes when it is collected.
 */
public final class OpenResults {
    private final Set<ResultRows> results = Collections.newSetFromMap(new WeakHashMap<>());

    OpenResults() {}

    public synchronized void add(ResultRows rows) {
        results.add(rows);
    }

    synchronized void releaseAll() {
        results.forEach(ResultRows::release);
        results.clear();
    }
}
