package dev.millrace.driver.query;

import dev.millrace.driver.monitor.QueryLog;
import dev.millrace.driver.policy.DataVersion;
import dev.millrace.driver.policy.PagePins;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps all pages of the same rows on one route, for one connection. */
final class Paging {
    private final QueryLog log;

    /** A transaction with a snapshot sees unchanged tables while others write, so it holds on to the pins that it has used. */
    private final Map<Long, PagePins> ofSnapshot = new HashMap<>();

    private WeakReference<Object> snapshot = new WeakReference<>(null);

    Paging(QueryLog log) {
        this.log = log;
    }

    /** Null while it is not known which tables the query reads. */
    @Nullable
    PagePins pins(Query query, Database.Execution execution) {
        DataVersion version = execution.dataVersion();
        if (version == null) {
            return null;
        }
        // Without the row limit, which the first page often lacks.
        long pages = query.text().paged().shape() + version.tables();
        Object current = execution.lastingSnapshot();
        if (current == null) {
            return log.pins(pages, version.changes());
        }
        if (!snapshot.refersTo(current)) {
            snapshot = new WeakReference<>(current);
            ofSnapshot.clear();
        }
        return ofSnapshot.computeIfAbsent(pages, key -> log.pins(pages, version.changes()));
    }
}
