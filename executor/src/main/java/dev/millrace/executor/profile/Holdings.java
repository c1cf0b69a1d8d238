package dev.millrace.executor.profile;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/** What each operator has taken from a reservation that several share, so that each is credited when it is closed. */
public final class Holdings {
    private final Profile profile;
    private final Map<OperatorProfile, Long> bytes = new ConcurrentHashMap<>();

    public Holdings(Profile profile) {
        this.profile = profile;
    }

    /** Notes a change for the operator that this thread is working for. */
    public void add(long change) {
        if (profile.isOn()) {
            bytes.merge(profile.current(), change, Long::sum);
        }
    }

    /** Releases each operator's bytes in its name. No helper may be running. */
    public void release(LongConsumer reservation) {
        Map.copyOf(bytes).forEach((operator, held) -> {
            OperatorProfile before = profile.switchTo(operator);
            reservation.accept(held);
            profile.switchTo(before);
        });
    }
}
