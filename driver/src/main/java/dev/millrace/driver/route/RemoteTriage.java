package dev.millrace.driver.route;

import dev.millrace.driver.cache.RecentEntries;
import dev.millrace.driver.h2.RemoteSession;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises, without a word to the server, the queries that it should run as they are. */
final class RemoteTriage {
    private static final int MAX_SHAPES = 512;

    /** After a run this long, asking for the names of the views again is cheap in comparison. */
    private static final long WORTH_ASKING_NANOS = 20_000_000;

    private final RemoteSession session;
    private final RecentEntries<String, QueryShape> shapes = new RecentEntries<>(MAX_SHAPES);
    private final Verdicts verdicts = Verdicts.afterPlanning();
    private volatile @Nullable Set<String> views;

    /** All queries that differ only in their values. */
    record Key(QueryShape shape, boolean hasMaxRows) {}

    RemoteTriage(RemoteSession session) {
        this.session = session;
    }

    Key key(Backend.Job job) throws SQLException {
        QueryShape shape = shapes.find(job.sql()).orElse(null);
        if (shape == null) {
            shape = QueryShape.of(job.sql());
            shapes.put(job.sql(), shape);
        }
        return new Key(shape, job.statement().getLargeMaxRows() > 0);
    }

    /** A verdict may be out of date. That costs time but never an answer, as it only ever chooses the original. */
    Optional<Backend.Declined> verdict(Key key) {
        return isSimple(key.shape())
                ? Optional.of(new Backend.Declined(Reasons.ONE_REMOTE_TABLE, this::afterSimpleRun))
                : verdicts.find(key);
    }

    /** One pass over one table costs the server less than sending its rows. */
    boolean isSimple(QueryShape shape) {
        return shape.simple() && (shape.relations().isEmpty() || Collections.disjoint(views(), shape.relations()));
    }

    /** Leaves such queries to the server, until they have taken so long that planning again is cheap in comparison. */
    Backend.Declined remember(Key key, String reason, long planningNanos) {
        verdicts.add(key, reason, planningNanos, 1, () -> true);
        return new Backend.Declined(reason);
    }

    void clear() {
        verdicts.clear();
        views = null;
    }

    private void afterSimpleRun(long nanos) {
        if (nanos > WORTH_ASKING_NANOS) {
            views = null;
        }
    }

    private Set<String> views() {
        Set<String> known = views;
        if (known == null) {
            // A server that cannot answer is not asked for each query.
            views = Set.of();
            known = session.viewNames();
            views = known;
        }
        return known;
    }
}
