package dev.millrace.executor.profile;

import dev.millrace.executor.profile.OperatorProfile.Figure;
import dev.millrace.planner.plan.Plan;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Measures one run of a plan. Each thread works for one operator at a time, and whatever it reports, from anywhere in
 * the executor, is charged to that operator. {@link #OFF} ignores all reports.
 */
public final class Profile {
    public static final Profile OFF = new Profile();

    private final IdentityHashMap<Plan, OperatorProfile> operators = new IdentityHashMap<>();
    private final Map<Thread, Clock> clocks = new ConcurrentHashMap<>();
    /** Stands for whoever takes the rows of the plan's root. */
    private final OperatorProfile result = new OperatorProfile();

    private boolean restarted;
    private final AtomicLong heldBytes = new AtomicLong();
    private final AtomicLong peakBytes = new AtomicLong();
    /** The operator that the statement's thread has entered last. Helpers outside a pipeline work for it. */
    private volatile OperatorProfile driving = result;

    /** One thread's current operator, and the time that it has spent on each since the last settlement. */
    private static final class Clock {
        final Map<OperatorProfile, Long> spent = new HashMap<>();

        @Nullable
        OperatorProfile operator;

        long since;
    }

    public boolean isOn() {
        return this != OFF;
    }

    /** Charges the operator that this thread is working for, such as with the bytes that it has just spilled. */
    public void add(Figure figure, long amount) {
        if (isOn()) {
            current().add(figure, amount);
        }
    }

    /** Forgets what the operators did in an attempt that was given up, but for the columns that they loaded. */
    public void restart() {
        if (isOn()) {
            operators
                    .values()
                    .forEach(operator -> result.add(Figure.LOADING_NANOS, operator.get(Figure.LOADING_NANOS)));
            operators.clear();
            restarted = true;
        }
    }

    public boolean hasRestarted() {
        return restarted;
    }

    /** Nothing for a node that was never started. */
    public Optional<OperatorProfile> find(Plan node) {
        return Optional.ofNullable(operators.get(node));
    }

    /** The sum over all operators, with what was reported outside them. */
    public long total(Figure figure) {
        return result.get(figure)
                + operators.values().stream()
                        .mapToLong(operator -> operator.get(figure))
                        .sum();
    }

    /** The most that all operators had reserved at one time. */
    public long peakBytes() {
        return peakBytes.get();
    }

    /** Charges the current operator with memory, or with negative bytes releases some. */
    public void reserved(long bytes) {
        if (isOn()) {
            current().reserved(bytes);
            peakBytes.accumulateAndGet(heldBytes.addAndGet(bytes), Math::max);
        }
    }

    /** The operator that this thread is working for. */
    public OperatorProfile current() {
        OperatorProfile operator = clock().operator;
        return operator == null ? driving : operator;
    }

    /** Does one run of a node's work, on the statement's thread. */
    public void run(Plan node, Runnable work) {
        OperatorProfile outer = driving;
        driving = operators.computeIfAbsent(node, key -> new OperatorProfile());
        driving.add(Figure.RUNS, 1);
        OperatorProfile before = switchTo(driving);
        try {
            work.run();
        } finally {
            switchTo(before);
            driving = outer;
            settle(1);
        }
    }

    /**
     * Runs a pipeline, on the statement's thread. Its threads spend more time in all than elapses, so the elapsed time
     * is divided among the operators in proportion to what was spent on them.
     */
    public void runPipeline(Runnable pipeline) {
        OperatorProfile source = switchTo(null);
        settle(1);
        long start = System.nanoTime();
        try {
            pipeline.run();
        } finally {
            long spent = clocks.values().stream()
                    .flatMap(clock -> clock.spent.values().stream())
                    .mapToLong(Long::longValue)
                    .sum();
            settle((double) (System.nanoTime() - start) / Math.max(1, spent));
            switchTo(source);
        }
    }

    /**
     * Has this thread work for another operator.
     *
     * @param operator null stops the thread's clock
     * @return what to switch back to
     */
    public @Nullable OperatorProfile switchTo(@Nullable OperatorProfile operator) {
        Clock clock = clock();
        OperatorProfile before = clock.operator;
        long now = System.nanoTime();
        if (before != null) {
            clock.spent.merge(before, now - clock.since, Long::sum);
        }
        clock.operator = operator;
        clock.since = now;
        return before;
    }

    private Clock clock() {
        return clocks.computeIfAbsent(Thread.currentThread(), thread -> new Clock());
    }

    /** No helper may be running. */
    private void settle(double weight) {
        for (Clock clock : clocks.values()) {
            clock.spent.forEach((operator, nanos) -> operator.add(Figure.NANOS, Math.round(nanos * weight)));
            clock.spent.clear();
        }
    }
}
