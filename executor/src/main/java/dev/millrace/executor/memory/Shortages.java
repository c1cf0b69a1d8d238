package dev.millrace.executor.memory;

import java.util.IdentityHashMap;
import java.util.function.LongSupplier;

/**
 * What did not fit in memory in the recent runs of one plan, so that the next runs need not find out again. It affects
 * only speed: a result is the same with and without spilling.
 */
public final class Shortages {
    /** Other queries may have caused a shortage, so it is believed only so many times. */
    private static final int USES = 16;

    private final IdentityHashMap<Object, Shortage> known = new IdentityHashMap<>(0);

    private record Shortage(long available, int uses) {}

    /** Notes that a query, an operator or a table did not fit in so many bytes. */
    public synchronized void record(Object subject, long available) {
        known.put(subject, new Shortage(available, USES));
    }

    /** Whether it recently did not fit in about as many bytes, or more. */
    public synchronized boolean expects(Object subject, LongSupplier available) {
        Shortage shortage = known.remove(subject);
        if (shortage == null || shortage.uses() == 0 || available.getAsLong() > shortage.available() * 1.5) {
            return false;
        }
        known.put(subject, new Shortage(shortage.available(), shortage.uses() - 1));
        return true;
    }
}
