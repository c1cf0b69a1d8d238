package dev.millrace.driver.monitor;

import dev.millrace.driver.h2.Dependencies;
import dev.millrace.driver.h2.Login;
import dev.millrace.driver.policy.PagePins;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Where one connection reports its queries. Nothing that it keeps or logs has a literal or a parameter's value. */
public final class QueryLog {
    private final Workload workload;
    private final Workload.User user;
    private volatile @Nullable QueryRecord last;

    /** Keeps the workload of a remote database alive. */
    @SuppressWarnings("UnusedVariable")
    private final @Nullable Login remote;

    public QueryLog(Login login) {
        this.workload = Workload.of(login);
        this.user = new Workload.User(login.user(), login.userIdentity());
        this.remote = login.remote() ? login : null;
    }

    /** The pins of a limited query, by a hash that is equal for all pages of its shape on the same tables. */
    public PagePins pins(long pages, long changes) {
        return workload.pins(user, pages, changes);
    }

    public ShapeHistory history(long shape, String sql) {
        return workload.history(user, shape, sql);
    }

    /** Records a query, and logs it if it took {@code slowMillis} or longer, unless that is 0. */
    public void add(QueryRecord query, ShapeHistory history, long slowMillis) {
        last = query;
        history.add(query);
        Counters.SHARED.count(query);
        if (slowMillis > 0
                && query.totalNanos() >= TimeUnit.MILLISECONDS.toNanos(slowMillis)
                && Dependencies.hasSlf4j()) {
            logSlow(query, history);
        }
    }

    /** For a statement such as CALL or SCRIPT, which has rows but is no query, and may hold a password. */
    public void addOther(QueryRecord statement) {
        last = statement;
    }

    public Optional<QueryRecord> last() {
        return Optional.ofNullable(last);
    }

    /** The shapes that have run on this database, slowest first. */
    public List<ShapeHistory.Summary> shapes(boolean ofAllUsers) {
        return workload.summaries(owner -> ofAllUsers || owner.equals(user));
    }

    private static void logSlow(QueryRecord query, ShapeHistory history) {
        LoggerFactory.getLogger("dev.millrace.slow")
                .warn(
                        "{} ms ({} ms planning), route {} ({}): {}",
                        TimeUnit.NANOSECONDS.toMillis(query.totalNanos()),
                        TimeUnit.NANOSECONDS.toMillis(query.planningNanos()),
                        query.route().label(),
                        query.explanation(),
                        history.text());
    }
}
