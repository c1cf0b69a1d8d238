package dev.millrace.driver.engine;

import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.Reason;
import dev.millrace.planner.type.ReasonCode;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** The queries for which mode {@code verify} has seen the engine differ from H2. They stay in H2 from then on. */
public final class Differences {
    private static final int MAX_REMEMBERED = 10_000;

    /** The texts without comments, each with the reason for its route. */
    private final Map<String, Reason> reasons = new ConcurrentHashMap<>();

    private final AtomicLong count = new AtomicLong();

    public Optional<Reason> reasonToAvoid(String text) {
        return reasons.isEmpty() ? Optional.empty() : Optional.ofNullable(reasons.get(text));
    }

    /** Logs and counts a difference, and returns the reason for running the query in H2. */
    public Reason record(String text, String difference) {
        long number = count.incrementAndGet();
        LoggerFactory.getLogger("dev.millrace")
                .error(
                        "Difference {} from H2: the engine gave {} for {}",
                        number,
                        difference,
                        SqlText.withoutValues(text));
        Reason reason = new Reason(
                ReasonCode.VERIFY_DIFFERENCE,
                "mode verify found that the engine's answer differs (difference " + number + " in this JVM)");
        if (reasons.size() < MAX_REMEMBERED) {
            reasons.put(text, reason);
        }
        return reason;
    }
}
