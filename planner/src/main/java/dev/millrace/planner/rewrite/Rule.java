package dev.millrace.planner.rewrite;

import dev.millrace.planner.plan.Plan;
import java.util.Optional;

/**
 * A local rewrite for {@link IterativeRewriter}. It must make progress by some measure, or it would fire for ever.
 *
 * @param <T> the node at which it matches
 */
public interface Rule<T extends Plan> {
    default String name() {
        return getClass().getSimpleName();
    }

    Class<T> root();

    /** A replacement with at least the node's outputs, or nothing if the rule does not apply. */
    Optional<Plan> apply(T node, RewriteContext context);
}
