package dev.millrace.executor.profile;

import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;

/** The figures of one operator, summed over all its runs and threads. */
public final class OperatorProfile {
    private final Map<Figure, Long> figures = new EnumMap<>(Figure.class);
    private final Map<String, Long> callsOfH2 = new TreeMap<>();
    private long heldBytes;

    /** What is measured. */
    public enum Figure {
        /** How often it was started: never below a satisfied limit, and once a round in a recursion. */
        RUNS,
        /** The rows that it passed on. */
        ROWS,
        /** Its share of the elapsed time, without that of its inputs. The shares add up to the whole run. */
        NANOS,
        /** The most that it had reserved at one time. */
        PEAK_BYTES,
        SPILLED_BYTES,
        /** The part of its time that went into bringing a table's columns up to date. */
        LOADING_NANOS,
        SEGMENTS,
        /** Segments that were not read, because their bounds rule out every row. */
        SKIPPED_SEGMENTS,
        /** Those of the skipped segments that only a dynamic filter rules out. */
        DYNAMICALLY_SKIPPED_SEGMENTS,
        DYNAMICALLY_REMOVED_ROWS,
        /** Those of the removed rows that were never read, because an index found the others. */
        ROWS_SKIPPED_BY_INDEX,
        /** The keys for which it ran its SQL. */
        LOOK_UPS,
        /** How often it was told that no more rows were wanted. */
        EARLY_STOPS
    }

    public synchronized long get(Figure figure) {
        return figures.getOrDefault(figure, 0L);
    }

    public synchronized void add(Figure figure, long amount) {
        figures.merge(figure, amount, Long::sum);
    }

    /** How often H2's evaluator has computed each function for it. */
    public synchronized Map<String, Long> callsOfH2() {
        return new TreeMap<>(callsOfH2);
    }

    public synchronized void addCallsOfH2(String function, long calls) {
        callsOfH2.merge(function, calls, Long::sum);
    }

    /** @param bytes negative for a release */
    synchronized void reserved(long bytes) {
        heldBytes = Math.max(0, heldBytes + bytes);
        figures.merge(Figure.PEAK_BYTES, heldBytes, Math::max);
    }
}
