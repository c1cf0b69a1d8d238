package dev.millrace.executor.pipeline;

import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.Sink;
import dev.millrace.executor.operator.Source;
import dev.millrace.executor.operator.Stage;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sink, and the streaming stages that lead to it, first one first.
 *
 * @param parallel whether the plan has an exchange at its end, and so lets it run on several threads
 * @param probe null unless the run is profiled
 */
record Pipeline(
        List<Stage> stages,
        Sink<?> sink,
        boolean parallel,
        @Nullable Probe probe) {
    Pipeline(Sink<?> sink) {
        this(List.of(), sink, false, null);
    }

    Pipeline inParallel() {
        return new Pipeline(stages, sink, true, probe);
    }

    Pipeline with(Probe measuring) {
        return new Pipeline(stages, sink, parallel, measuring);
    }

    /** With one more stage in front. */
    Pipeline after(Stage stage) {
        return new Pipeline(Lists.concat(List.of(stage), stages), sink, parallel, probe);
    }

    /** Takes batches with the columns of the layout, and passes on the wanted ones. */
    Pipeline selecting(List<Symbol> wanted, List<Symbol> layout) {
        if (wanted.equals(layout)) {
            return this;
        }
        int[] positions = ExecutionContext.positions(wanted, layout);
        return after((next, own) -> batch -> next.push(batch.project(positions)));
    }

    void run(Source source, ExecutionContext context) {
        if (sink.isSatisfied()) {
            return;
        }
        ExecutionContext team = parallel ? context : context.onOneThread();
        if (probe == null) {
            new MorselScheduler<>(source, stages, sink, team).run();
        } else {
            probe.run(source, stages, sink, team);
        }
    }
}
