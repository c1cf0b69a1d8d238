package dev.millrace.driver.monitor;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.optimize.Route;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** How many queries in this JVM took each route, and why those in H2 stayed there. */
public final class Counters {
    public static final Counters SHARED = new Counters();

    /** Some reasons name a table or a function, so there is no end to them. */
    private static final int MAX_REASONS = 200;

    private static final String OTHER_REASONS = "other";

    private final Map<Route, LongAdder> routes = new EnumMap<>(Route.class);
    private final Map<String, LongAdder> reasons = new ConcurrentHashMap<>();

    Counters() {
        for (Route route : Route.values()) {
            routes.put(route, new LongAdder());
        }
    }

    void count(QueryRecord query) {
        // A query in H2 is counted by its reason alone: it may have taken only a microsecond.
        LongAdder counter =
                query.route() == Route.H2 ? reasons.get(query.reason().text()) : routes.get(query.route());
        if (counter == null) {
            String reason = reasons.size() < MAX_REASONS ? query.reason().text() : OTHER_REASONS;
            counter = reasons.computeIfAbsent(reason, absent -> new LongAdder());
        }
        counter.increment();
    }

    public long queries(Route route) {
        return route == Route.H2
                ? reasons.values().stream().mapToLong(LongAdder::sum).sum()
                : requireNonNull(routes.get(route)).sum();
    }

    public Map<String, Long> reasonsForH2() {
        Map<String, Long> counts = new TreeMap<>();
        reasons.forEach((reason, counter) -> counts.put(reason, counter.sum()));
        return counts;
    }
}
