package dev.millrace.driver.policy;

import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Takes a call through the policy's steps, and times them. */
public final class Dispatcher {
    public static final Dispatcher DEFAULT = new Dispatcher(new DeadlinePolicy(), System::nanoTime);

    private final Policy policy;
    private final LongSupplier clock;

    /** Performs steps. Whatever it throws ends the call. */
    public interface Performer<X extends Exception> {
        Outcome perform(Step step) throws X;
    }

    public Dispatcher(Policy policy, LongSupplier clock) {
        this.policy = policy;
        this.clock = clock;
    }

    public long now() {
        return clock.getAsLong();
    }

    /** The step that the policy would take next. */
    public Step next(ShapeProfile shape, Call call) {
        return policy.next(shape, call);
    }

    /**
     * Goes on until the call is answered.
     *
     * @param start when the work for the next step began
     * @param ended is given the whole call, also after an exception: the time until a time-out teaches as much as any
     */
    public <X extends Exception> void run(
            ShapeProfile shape, Call sofar, long start, Performer<X> performer, Consumer<Call> ended) throws X {
        Call call = sofar;
        long before = start;
        while (!call.isAnswered()) {
            Step step = policy.next(shape, call);
            Outcome outcome = Outcome.ANSWERED;
            try {
                outcome = performer.perform(step);
            } finally {
                long after = clock.getAsLong();
                call = call.after(new Attempt(step, after - before, outcome));
                before = after;
                if (call.isAnswered()) {
                    ended.accept(call);
                }
            }
        }
    }
}
