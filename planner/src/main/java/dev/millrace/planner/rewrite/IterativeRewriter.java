package dev.millrace.planner.rewrite;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Applies rules at a node until none fires, then does the inputs, and returns to the node if one of them changed. */
public final class IterativeRewriter implements Rewriter {
    /** Rules that undo each other would never end; past this many firings the last plan, which is valid, is kept. */
    private static final int MAX_FIRINGS = 20_000;

    private final List<Rule<?>> rules;

    public IterativeRewriter(List<Rule<?>> rules) {
        this.rules = rules;
    }

    public List<Rule<?>> rules() {
        return rules;
    }

    @Override
    public String description() {
        return "Applies small local rules, such as constant folding and merging projections, until none fires.";
    }

    @Override
    public Plan rewrite(Plan root, RewriteContext context) {
        return new Run(Lists.filter(rules, rule -> context.isEnabled(rule.name())), context).settle(root);
    }

    private static final class Run {
        private final List<Rule<?>> rules;
        private final RewriteContext context;
        private final Set<Plan> settled = Collections.newSetFromMap(new IdentityHashMap<>());
        private int firings;

        Run(List<Rule<?>> rules, RewriteContext context) {
            this.rules = rules;
            this.context = context;
        }

        Plan settle(Plan plan) {
            Plan current = plan;
            while (!settled.contains(current)) {
                context.checkpoint().run();
                Optional<Plan> fired = fireAny(current);
                Plan next = fired.isPresent() ? fired.get() : Plans.mapInputs(current, this::settle);
                if (next == current) {
                    settled.add(current);
                }
                current = next;
            }
            return current;
        }

        private Optional<Plan> fireAny(Plan node) {
            for (Rule<?> rule : firings < MAX_FIRINGS ? rules : List.<Rule<?>>of()) {
                Optional<Plan> replacement = fire(rule, node);
                if (replacement.isPresent()) {
                    firings++;
                    context.firings().accept(rule.name());
                    return replacement;
                }
            }
            return Optional.empty();
        }

        private <T extends Plan> Optional<Plan> fire(Rule<T> rule, Plan node) {
            return rule.root().isInstance(node) ? rule.apply(rule.root().cast(node), context) : Optional.empty();
        }
    }
}
