package dev.millrace.driver.h2.storage;

import dev.millrace.executor.store.TableSnapshot.Viewpoint;
import java.lang.ref.WeakReference;
import java.util.Optional;
import org.h2.engine.IsolationLevel;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.tx.Transaction;
import org.jspecify.annotations.Nullable;

/** What one transaction sees and others do not: an old snapshot, or its own writes. */
final class TransactionViewpoint extends WeakReference<Transaction> implements Viewpoint {
    /** All sessions at READ UNCOMMITTED see the same. */
    private static final Viewpoint UNCOMMITTED = () -> false;

    private final int hash;

    private TransactionViewpoint(Transaction transaction) {
        super(transaction);
        hash = System.identityHashCode(transaction);
    }

    /** Nothing if the session sees the latest committed state, or its transaction ends with the statement. */
    static Optional<Viewpoint> of(SessionLocal session) {
        Transaction transaction = session.getTransaction();
        if (transaction.getIsolationLevel() == IsolationLevel.READ_UNCOMMITTED) {
            return Optional.of(UNCOMMITTED);
        }
        return session.getAutoCommit() || (transaction.allowNonRepeatableRead() && !transaction.hasChanges())
                ? Optional.empty()
                : Optional.of(new TransactionViewpoint(transaction));
    }

    @Override
    public boolean hasEnded() {
        Transaction transaction = get();
        return transaction == null || transaction.getStatus() == Transaction.STATUS_CLOSED;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof TransactionViewpoint that && !refersTo(null) && refersTo(that.get()));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
