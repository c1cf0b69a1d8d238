package dev.millrace.driver.h2.catalog;

import java.lang.ref.WeakReference;
import org.h2.engine.IsolationLevel;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.Page;

/**
 * Changes whenever the schema, a right or a setting may have, and often when they have not. No one of its parts
 * notices everything: the first misses a partial REVOKE, for one. None notices a change to a temporary table.
 */
public final class SchemaStamp {
    private final long database;
    private final int session;
    private final IsolationLevel isolation;
    private final WeakReference<Page<?, ?>> systemTableRoot;

    public SchemaStamp(SessionLocal session, MVMap<?, ?> systemTable) {
        this.database = session.getDatabase().getModificationMetaId();
        this.session = session.getModificationId();
        this.isolation = session.getIsolationLevel();
        this.systemTableRoot = new WeakReference<>(systemTable.getRootPage());
    }

    public boolean isCurrent(SessionLocal now, MVMap<?, ?> systemTable) {
        return database == now.getDatabase().getModificationMetaId()
                && session == now.getModificationId()
                && isolation == now.getIsolationLevel()
                && systemTableRoot.get() == systemTable.getRootPage();
    }
}
