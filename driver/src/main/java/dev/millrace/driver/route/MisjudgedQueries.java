package dev.millrace.driver.route;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The texts that H2's own estimate called cheap and that then ran long, as an indexed equality on a very common value
 * does. They skip the triage from then on.
 */
final class MisjudgedQueries {
    /** A cheap query takes well under a millisecond. This leaves room for a collection or a slow disk. */
    private static final long LONG_RUN_NANOS = 50_000_000;

    private static final int MAX_TEXTS = 256;

    /** Whether each text is to be planned; false for one that must stay in H2 however long it runs. */
    private final Map<String, Boolean> texts = new ConcurrentHashMap<>();

    void ranInH2(String sql, long nanos) {
        if (nanos > LONG_RUN_NANOS) {
            if (texts.size() >= MAX_TEXTS) {
                texts.clear();
            }
            texts.putIfAbsent(sql, true);
        }
    }

    boolean contains(String sql) {
        return !texts.isEmpty() && texts.getOrDefault(sql, false);
    }

    /** Hands a text back to the triage for good, and tells whether it had been taken from it. */
    boolean confirmCheap(String sql) {
        return texts.replace(sql, true, false);
    }
}
