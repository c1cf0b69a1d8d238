package dev.millrace.driver.history;

import java.lang.ref.WeakReference;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The shapes of the queries on one database, kept for as long as this JVM has a Millrace connection to it. */
public final class Workload {
    static final int MAX_SHAPES = 1000;

    /** Weak, since a connection need not leave: a wrapped pool closes its connections without telling Millrace. */
    private static final Map<String, WeakReference<Workload>> OPEN = new HashMap<>();

    private final String database;
    private final Map<Key, ShapeHistory> shapes = new ConcurrentHashMap<>();
    private int connections;

    /** A user, whose identity tells it from a dropped one of the same name. */
    public record User(String name, int identity) {}

    private record Key(User user, long shape) {}

    private Workload(String database) {
        this.database = database;
    }

    /** Joins the other connections to a database, until {@link #leave}. */
    public static Workload join(String database) {
        synchronized (OPEN) {
            WeakReference<Workload> known = OPEN.get(database);
            Workload workload = known == null ? null : known.get();
            if (workload == null) {
                OPEN.values().removeIf(abandoned -> abandoned.refersTo(null));
                workload = new Workload(database);
                OPEN.put(database, new WeakReference<>(workload));
            }
            workload.connections++;
            return workload;
        }
    }

    public void leave() {
        synchronized (OPEN) {
            if (--connections == 0) {
                OPEN.remove(database);
                shapes.clear();
            }
        }
    }

    /** The history of a shape, which is equal for texts that differ only in their values. */
    public ShapeHistory history(User user, long shape, String sql) {
        Key key = new Key(user, shape);
        ShapeHistory known = shapes.get(key);
        if (known != null) {
            return known;
        }
        if (shapes.size() >= MAX_SHAPES) {
            dropQuickest();
        }
        return shapes.computeIfAbsent(key, absent -> new ShapeHistory(user.name(), sql));
    }

    /** The shapes of the users that pass the test, by total time, slowest first. */
    public List<ShapeHistory.Summary> summaries(Predicate<User> visible) {
        return shapes.entrySet().stream()
                .filter(entry -> visible.test(entry.getKey().user()))
                .map(entry -> entry.getValue().summary())
                .filter(summary -> summary.calls() > 0)
                .sorted(Comparator.comparingLong(ShapeHistory.Summary::totalNanos)
                        .reversed())
                .toList();
    }

    /** Drops a quarter at a time, so that a stream of new shapes does not pay for a sort each. */
    private synchronized void dropQuickest() {
        record Ranked(Key key, ShapeHistory history, long nanos) {}
        shapes.entrySet().stream()
                .map(entry -> new Ranked(
                        entry.getKey(), entry.getValue(), entry.getValue().totalNanos()))
                .sorted(Comparator.comparingLong(Ranked::nanos))
                .limit(Math.max(0, shapes.size() - MAX_SHAPES * 3 / 4))
                .forEach(quick -> {
                    shapes.remove(quick.key());
                    quick.history().drop();
                });
    }
}
