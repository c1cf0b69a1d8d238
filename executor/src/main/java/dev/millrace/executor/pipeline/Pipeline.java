package dev.millrace.executor.pipeline;

import dev.millrace.executor.operator.Sink;
import dev.millrace.executor.operator.Stage;
import dev.millrace.planner.expression.Lists;
import java.util.List;

/**
 * A compiled part of a plan: where its rows come from, and the streaming steps that they pass, first one first. Making
 * one reads no rows, and it can be run any number of times. An operator that needs all of an input holds that input's
 * pipeline, and runs it when its own rows are asked for.
 */
record Pipeline(Origin origin, List<Step> steps) {
    /** A scan, or an operator that has its own pipelines as inputs. */
    interface Origin {
        void pushTo(Outlet output);
    }

    /** An operator that rows stream through. */
    interface Step {
        /**
         * Prepares, as a join does by running its build side, then hands the upstream part an outlet that leads through
         * this step, and finishes. A step that knows that no row would come out need not call the upstream part.
         */
        void run(Origin upstream, Outlet output);
    }

    static Pipeline from(Origin origin) {
        return new Pipeline(origin, List.of());
    }

    Pipeline then(Step step) {
        return new Pipeline(origin, Lists.append(steps, step));
    }

    /** With a step that has nothing to prepare or finish. */
    Pipeline through(Stage stage) {
        return then((upstream, output) -> upstream.pushTo(output.after(stage)));
    }

    /** Pushes the rows. Nothing is begun once the outlet's sink has all that it needs. */
    void run(Outlet output) {
        run(steps.size(), output);
    }

    void run(Sink<?> sink) {
        run(new Outlet(sink));
    }

    private void run(int stepCount, Outlet output) {
        if (output.sink().isSatisfied()) {
            return;
        }
        if (stepCount == 0) {
            origin.pushTo(output);
        } else {
            steps.get(stepCount - 1).run(inner -> run(stepCount - 1, inner), output);
        }
    }
}
