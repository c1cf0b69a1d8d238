package dev.millrace.driver.query;

import dev.millrace.driver.monitor.QueryLog;
import dev.millrace.driver.monitor.ShapeHistory;
import dev.millrace.driver.policy.PagePins;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** Keeps all pages of the same rows on one route, for one connection. */
final class Paging {
    private final QueryLog log;

    /** A transaction with a snapshot sees unchanged tables while others write, so it holds on to the pins that it has used. */
    private final Map<Long, PagePins> ofSnapshot = new HashMap<>();

    private WeakReference<Object> snapshot = new WeakReference<>(null);

    Paging(QueryLog log) {
        this.log = log;
    }

    PagePins pins(Query query, ShapeHistory history, Database.Execution execution) {
        long shape = query.text().paged().shape();
        Object current = execution.lastingSnapshot();
        if (current == null) {
            return log.pins(history, shape, execution.dataVersion());
        }
        if (!snapshot.refersTo(current)) {
            snapshot = new WeakReference<>(current);
            ofSnapshot.clear();
        }
        return ofSnapshot.computeIfAbsent(shape, key -> log.pins(history, shape, execution.dataVersion()));
    }
}
