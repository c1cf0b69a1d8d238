package dev.millrace.tests.harness;

import dev.millrace.executor.store.KeyRange;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.planner.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Passes every call on, for tests that watch or disturb what the column store reads. */
public class ForwardingSnapshot implements TableSnapshot {
    private final TableSnapshot snapshot;

    public ForwardingSnapshot(TableSnapshot snapshot) {
        this.snapshot = snapshot;
    }

    @Override
    public Object identity() {
        return snapshot.identity();
    }

    @Override
    public Optional<Viewpoint> viewpoint() {
        return snapshot.viewpoint();
    }

    @Override
    public boolean sharesValues() {
        return snapshot.sharesValues();
    }

    @Override
    public Map<Integer, SqlType> columnsAtHand() {
        return snapshot.columnsAtHand();
    }

    @Override
    public long size() {
        return snapshot.size();
    }

    @Override
    public long keyAt(long position) {
        return snapshot.keyAt(position);
    }

    @Override
    public long positionOf(long key) {
        return snapshot.positionOf(key);
    }

    @Override
    public List<KeyRange> differencesFrom(Fingerprint earlier) {
        return snapshot.differencesFrom(earlier);
    }

    @Override
    public void read(KeyRange range, RowCollector into) {
        snapshot.read(range, into);
    }

    @Override
    public Fingerprint fingerprint() {
        return snapshot.fingerprint();
    }
}
