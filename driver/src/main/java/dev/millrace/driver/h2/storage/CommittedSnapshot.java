package dev.millrace.driver.h2.storage;

import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.executor.store.TableSnapshot;
import org.h2.mvstore.MVStore;

/** A table's committed rows, as a statement that started now would see them. It needs no session, and takes no lock. */
public final class CommittedSnapshot implements AutoCloseable {
    private final StoredTable table;

    /** Keeps H2 from overwriting the pages. It is taken before the root is read, and so covers all below that. */
    private final MVStore.TxCounter pin;

    public CommittedSnapshot(StoredTable table) {
        this.table = table;
        this.pin = table.rows().getStore().registerVersionUsage();
    }

    /** It is valid until this is closed. */
    public TableSnapshot snapshot() {
        return H2FailureException.guard(() -> new H2Snapshot(table));
    }

    @Override
    public void close() {
        table.rows().getStore().deregisterVersionUsage(pin);
    }
}
