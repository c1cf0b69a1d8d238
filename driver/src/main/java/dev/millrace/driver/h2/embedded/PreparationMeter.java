package dev.millrace.driver.h2.embedded;

import dev.millrace.driver.h2.H2Internals;
import java.util.HashMap;
import java.util.function.LongConsumer;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.index.QueryExpressionIndex;
import org.jspecify.annotations.Nullable;

/**
 * Follows H2's preparations in a session while it is open. H2 prepares a derived table or CTE several times for each level
 * that it is nested in, so a short text can take any memory and time. It files each such plan in a map, and this is that map.
 */
public final class PreparationMeter implements AutoCloseable {
    /** What H2 makes of a query, and of each character of its own SQL for it. */
    private static final int QUERY_BYTES = 3072;

    private static final int CHARACTER_BYTES = 24;

    private final SessionLocal session;

    /** @param reserve is told after each plan how much more is held than ever before, and throws to stop the preparation */
    PreparationMeter(SessionLocal session, LongConsumer reserve) {
        this.session = session;
        H2Internals.setDerivedTablePlans(session, new Plans(reserve));
    }

    @Override
    public void close() {
        H2Internals.setDerivedTablePlans(session, null);
    }

    @SuppressWarnings("serial") // H2's field has this class, but is never serialized.
    private static final class Plans extends HashMap<Object, QueryExpressionIndex> {
        private final LongConsumer reserve;
        private long held;
        private long mostHeld;

        Plans(LongConsumer reserve) {
            this.reserve = reserve;
        }

        @Override
        public @Nullable QueryExpressionIndex put(Object key, QueryExpressionIndex plan) {
            Query query = plan.getQuery();
            String sql = query == null ? null : query.getSQL();
            held += QUERY_BYTES + (sql == null ? 0 : (long) CHARACTER_BYTES * sql.length());
            reserve.accept(Math.max(0, held - mostHeld));
            mostHeld = Math.max(mostHeld, held);
            return super.put(key, plan);
        }

        @Override
        public void clear() {
            held = 0;
            super.clear();
        }
    }
}
