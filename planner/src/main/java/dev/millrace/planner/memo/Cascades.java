package dev.millrace.planner.memo;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.cost.SpillCosts;
import dev.millrace.planner.plan.KeptResult;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.rewrite.RewriteContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Finds the cheapest physical plan for a rewritten one, drawing the line between H2 and the engine by cost. */
public final class Cascades {
    /** The name by which that rule is switched off. */
    public static final String EAGER_AGGREGATION = "EagerAggregation";

    private Cascades() {}

    /**
     * A physical plan.
     *
     * @param cost its estimated time in nanoseconds
     * @param rules those whose alternatives have won
     * @param memo keeps the whole search reachable
     */
    public record Result(Plan plan, double cost, Set<String> rules, Supplier<MemoContents> memo) {}

    /** Nothing if the plan has an operator that neither the engine nor generated SQL can run. */
    public static Optional<Result> optimize(Plan plan, RewriteContext context, SearchOptions options) {
        Memo memo = new Memo(plan, context, options);
        Group root = memo.insert(plan);
        double handOver =
                EngineCosts.result(root.rows(), context.resultColumns().size())
                        + SpillCosts.stored(root.rows(), List.copyOf(context.resultColumns()), context.statistics());
        Set<String> rules = new LinkedHashSet<>();
        return new Search(memo, context.checkpoint())
                .optimize(root, Required.IN_ENGINE)
                .map(winner -> new Result(
                        memo.extract(root, Required.IN_ENGINE, rules),
                        winner.cost() + handOver - sharedCost(root),
                        rules,
                        () -> MemoContents.of(plan, memo, root)));
    }

    /** The part of the cost of a plan's kept results that is left to the other queries that read them. */
    private static double sharedCost(Group root) {
        if (!(root.original().orElse(null) instanceof WithNode with)) {
            return 0;
        }
        Group.Winner winner = requireNonNull(root.winner(Required.IN_ENGINE));
        Group body = winner.implementation().inputs().get(1);
        double definition =
                winner.cost() - requireNonNull(body.winner(Required.IN_ENGINE)).cost();
        KeptResult kept = with.cte().kept();
        return (kept == null ? 0 : definition * (1 - kept.origin().chargedShare())) + sharedCost(body);
    }
}
