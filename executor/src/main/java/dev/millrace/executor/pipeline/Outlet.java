package dev.millrace.executor.pipeline;

import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.RowSetSource;
import dev.millrace.executor.operator.Sink;
import dev.millrace.executor.operator.Source;
import dev.millrace.executor.operator.Stage;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a running pipeline pushes its rows: a sink, and the streaming stages that lead to it, first one first.
 *
 * @param parallel whether the plan has an exchange at its end, and so lets it run on several threads
 * @param meter null unless the run is profiled
 */
record Outlet(
        List<Stage> stages,
        Sink<?> sink,
        boolean parallel,
        @Nullable Meter meter) {
    Outlet(Sink<?> sink) {
        this(List.of(), sink, false, null);
    }

    Outlet inParallel() {
        return new Outlet(stages, sink, true, meter);
    }

    Outlet with(Meter measuring) {
        return new Outlet(stages, sink, parallel, measuring);
    }

    /** With one more stage in front. */
    Outlet after(Stage stage) {
        return new Outlet(Lists.concat(List.of(stage), stages), sink, parallel, meter);
    }

    /** Takes batches with the columns of the layout, and passes on the wanted ones. */
    Outlet selecting(List<Symbol> wanted, List<Symbol> layout) {
        if (wanted.equals(layout)) {
            return this;
        }
        int[] positions = ExecutionContext.positions(wanted, layout);
        return after((next, own) -> batch -> next.push(batch.project(positions)));
    }

    /** Pushes the wanted columns of rows that have those of the layout. */
    void stream(RowSet rows, List<Symbol> layout, List<Symbol> wanted, ExecutionContext context) {
        run(new RowSetSource(rows.project(ExecutionContext.positions(wanted, layout)), context.batchSize()), context);
    }

    void run(Source source, ExecutionContext context) {
        if (sink.isSatisfied()) {
            return;
        }
        ExecutionContext team = parallel ? context : context.onOneThread();
        if (meter == null) {
            new MorselScheduler<>(source, stages, sink, team).run();
        } else {
            meter.run(source, stages, sink, team);
        }
    }
}
