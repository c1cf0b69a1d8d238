package dev.millrace.driver.route;

import dev.millrace.driver.cache.RecentEntries;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Spares a connection the planning of queries that keep ending up in H2 with new values each time. A verdict only ever
 * chooses the original text, so a stale one costs time but never an answer. It lapses once H2 has run so long under it
 * that planning again is cheap in comparison.
 */
final class Verdicts {
    private static final int MAX_VERDICTS = 512;

    /** Trying again adds at most one part in so many to the time in H2. */
    private static final int PATIENCE = 50;

    /** The planner is slow until it is compiled, and that must not excuse a long run. */
    private static final long MAX_PATIENCE_AFTER_PLANNING = 250_000_000;

    private final RecentEntries<Object, Verdict> verdicts = new RecentEntries<>(MAX_VERDICTS);

    private final long maxPatienceNanos;

    private static final class Verdict {
        int agreed;
        final AtomicLong nanosLeft = new AtomicLong();
        BooleanSupplier holds = () -> false;
        Backend.@Nullable Declined declined;
    }

    private Verdicts(long maxPatienceNanos) {
        this.maxPatienceNanos = maxPatienceNanos;
    }

    static Verdicts afterPlanning() {
        return new Verdicts(MAX_PATIENCE_AFTER_PLANNING);
    }

    /** For queries that the engine starts and then gives up, which may waste far more than planning does. */
    static Verdicts afterFailing() {
        return new Verdicts(Long.MAX_VALUE);
    }

    Optional<Backend.Declined> find(Object key) {
        return verdicts.find(key)
                .filter(verdict -> verdict.nanosLeft.get() > 0 && verdict.holds.getAsBoolean())
                .map(verdict -> verdict.declined);
    }

    /**
     * Notes that a query has ended up in H2.
     *
     * @param wastedNanos how long it took to find that out
     * @param needed how many such outcomes in a row make a verdict, lest one light value decide for the heavy ones
     * @param holds whether what the outcome rests on is still so
     */
    void add(Object key, String reason, long wastedNanos, int needed, BooleanSupplier holds) {
        Verdict verdict = verdicts.find(key).orElseGet(Verdict::new);
        verdict.agreed = Math.min(needed, verdict.agreed + 1);
        verdict.holds = holds;
        verdict.nanosLeft.set(verdict.agreed < needed ? 0 : Math.min(maxPatienceNanos, PATIENCE * wastedNanos));
        verdict.declined = new Backend.Declined(reason, nanos -> verdict.nanosLeft.addAndGet(-nanos));
        verdicts.put(key, verdict);
    }

    void remove(Object key) {
        verdicts.remove(key);
    }

    void clear() {
        verdicts.clear();
    }
}
