package dev.millrace.executor.pipeline;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.Operator;
import dev.millrace.executor.operator.Sink;
import dev.millrace.executor.operator.Source;
import dev.millrace.executor.operator.Stage;
import dev.millrace.executor.profile.OperatorProfile;
import dev.millrace.executor.profile.OperatorProfile.Figure;
import dev.millrace.executor.profile.Profile;
import dev.millrace.planner.plan.Plan;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * Measures a pipeline. Only a profiled run has meters, so any other pays nothing for them.
 *
 * @param sinkOwner the operator whose sink ends the pipeline
 */
record Meter(Profile profile, OperatorProfile sinkOwner) {
    /** Has a node push its rows into the pipeline, and charges it with the rows and the work. */
    static void measure(Profile profile, Plan node, Outlet output, Consumer<Outlet> work) {
        if (!profile.isOn()) {
            work.accept(output);
            return;
        }
        OperatorProfile consumer = profile.current();
        Meter meter = output.meter() == null ? new Meter(profile, consumer) : output.meter();
        profile.run(node, () -> {
            work.accept(output.with(meter).after(meter.boundary(profile.current(), consumer)));
            profile.add(Figure.EARLY_STOPS, output.sink().isSatisfied() ? 1 : 0);
        });
    }

    /** Runs the pipeline, with a source and a sink that tell the profile whose work they do. */
    void run(Source source, List<Stage> stages, Sink<?> sink, ExecutionContext context) {
        Source timed = new TimedSource(source, profile.current(), profile);
        profile.runPipeline(new MorselScheduler<>(timed, stages, new TimedSink<>(sink, this), context)::run);
    }

    /** Where a batch passes from one operator to the next. */
    private Stage boundary(OperatorProfile producer, OperatorProfile consumer) {
        return (next, own) -> {
            // Stages are made from the last to the first, so those that come now are the producer's.
            profile.switchTo(producer);
            return batch -> {
                producer.add(Figure.ROWS, batch.size());
                return workFor(profile, consumer, () -> next.push(batch));
            };
        };
    }

    private static <T> T workFor(Profile profile, OperatorProfile operator, Supplier<T> work) {
        OperatorProfile before = profile.switchTo(operator);
        try {
            return work.get();
        } finally {
            profile.switchTo(before);
        }
    }

    private record TimedSource(Source source, OperatorProfile owner, Profile profile) implements Source {
        @Override
        public int morsels() {
            return source.morsels();
        }

        @Override
        public IntPredicate reader(Operator output, Reservation scratch) {
            IntPredicate reader = source.reader(output, scratch);
            // The stages are all made.
            profile.switchTo(null);
            return morsel -> workFor(profile, owner, () -> reader.test(morsel));
        }
    }

    private record TimedSink<R extends Operator>(Sink<R> sink, Meter meter) implements Sink<R> {
        @Override
        public R openRun() {
            return workFor(meter.profile(), meter.sinkOwner(), sink::openRun);
        }

        @Override
        public void endRun(R run) {
            timed(() -> sink.endRun(run));
        }

        @Override
        public void accept(R run) {
            timed(() -> sink.accept(run));
        }

        private void timed(Runnable work) {
            OperatorProfile before = meter.profile().switchTo(meter.sinkOwner());
            try {
                work.run();
            } finally {
                meter.profile().switchTo(before);
            }
        }

        @Override
        public boolean stopsEarly() {
            return sink.stopsEarly();
        }

        @Override
        public boolean isSatisfied() {
            return sink.isSatisfied();
        }
    }
}
