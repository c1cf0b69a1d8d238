package dev.millrace.planner.rewrite;

import dev.millrace.planner.plan.Plan;

/** One pass of the optimizer. Its class name is the name by which users see it and switch it off. */
public interface Rewriter {
    default String name() {
        return getClass().getSimpleName();
    }

    /** One sentence for users. */
    String description();

    /** An equivalent plan that still has all of {@link RewriteContext#resultColumns()}. */
    Plan rewrite(Plan root, RewriteContext context);
}
