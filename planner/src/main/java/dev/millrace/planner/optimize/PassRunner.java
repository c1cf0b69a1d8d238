package dev.millrace.planner.optimize;

import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rewriter;
import java.util.List;

/** Runs those of a list of passes that are switched on, before the eyes of an observer. */
record PassRunner(RewriteContext context, Optimizer.Observer observer) {
    Plan run(List<Rewriter> passes, Plan plan) {
        Plan current = plan;
        for (Rewriter pass : passes) {
            if (context.isEnabled(pass.name())) {
                context.checkpoint().run();
                observer.before(pass.name(), context.query().withRoot(current));
                current = pass.rewrite(current, context);
                observer.after(pass.name(), context.query().withRoot(current));
            }
        }
        return current;
    }
}
