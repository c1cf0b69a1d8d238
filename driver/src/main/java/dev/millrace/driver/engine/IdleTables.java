package dev.millrace.driver.engine;

import dev.millrace.driver.h2.storage.StoredTable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;

/**
 * Decides what stays cached when the last connection has closed and the database is still open. At first nothing does.
 * A table that is then read again belongs to an application that opens a connection per query, and loading it for
 * each would be slower than H2, so from then on it stays.
 */
final class IdleTables {
    private final Set<Object> releasedBefore = Collections.newSetFromMap(new WeakHashMap<>());

    /** A test of tables' identities, for one release. It may be asked about a table more than once. */
    Predicate<Object> toRelease() {
        Map<Object, Boolean> decided = new HashMap<>();
        return table -> decided.computeIfAbsent(table, key -> StoredTable.isGone(key) || releasedBefore.add(key));
    }
}
