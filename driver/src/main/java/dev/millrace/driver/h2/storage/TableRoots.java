package dev.millrace.driver.h2.storage;

import dev.millrace.driver.h2.H2Internals;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.h2.engine.Database;
import org.h2.engine.IsolationLevel;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.Page;

/**
 * The root pages of some tables, as one statement saw them. H2 replaces the root with every write, commit and rollback.
 * So the same session sees the same rows while the roots stay, unless a commit is under way, whose entries are visible
 * before they are rewritten.
 */
public final class TableRoots {
    private final List<Root> roots;

    private record Root(StoredTable table, WeakReference<Page<?, ?>> page) {}

    private TableRoots(List<Root> roots) {
        this.roots = roots;
    }

    /** Nothing if a table has changed since the snapshot: above READ COMMITTED, that may be by the session's own writes. */
    public static Optional<TableRoots> of(Collection<StoredTable> tables, SessionLocal session) {
        List<Root> roots = new ArrayList<>();
        for (StoredTable table : tables) {
            Page<?, ?> seen = snapshot(table, session).root();
            if (seen != table.rows().getRootPage()) {
                return Optional.empty();
            }
            roots.add(new Root(table, new WeakReference<>(seen)));
        }
        return Optional.of(new TableRoots(roots));
    }

    /** A quick test that needs no statement. If it passes, {@link StatementScope#sees} has the last word. */
    public boolean areLatest() {
        for (Root root : roots) {
            if (!root.page().refersTo(root.table().rows().getRootPage())) {
                return false;
            }
        }
        return true;
    }

    /**
     * Whether a statement would see these roots, if that can be told without starting one: where starting it would
     * neither begin a transaction's snapshot nor wait.
     */
    public boolean areStillSeenBy(SessionLocal session) {
        Database database = session.getDatabase();
        return session.getIsolationLevel() == IsolationLevel.READ_COMMITTED
                && database.getExclusiveSession() == null
                && !database.isClosing()
                && H2Internals.isNoneCommitting(database.getStore().getTransactionStore())
                && areLatest();
    }

    public boolean areSeenBy(SessionLocal session) {
        for (Root root : roots) {
            H2Internals.MapSnapshot snapshot = snapshot(root.table(), session);
            if (!root.page().refersTo(snapshot.root()) || !snapshot.committing().isEmpty()) {
                return false;
            }
        }
        return areLatest();
    }

    private static H2Internals.MapSnapshot snapshot(StoredTable table, SessionLocal session) {
        return H2Internals.snapshot(session.getTransaction().openMapX(table.rows()));
    }
}
