package dev.millrace.planner.memo;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.QueryPlan;
import java.util.List;
import java.util.Optional;

/** Finds the cheapest way to run one rewritten plan, in the engine or as the original text in H2. */
public final class Cascades {
    private final Memo memo;
    private final Search search;
    private final Group root;
    private final int resultWidth;

    /** A physical plan and its estimated time in nanoseconds. */
    public record Result(Plan plan, double cost) {}

    /** @param pruning whether to use branch and bound */
    public Cascades(QueryPlan query, Statistics statistics, boolean pruning) {
        Estimator estimator = new Estimator(statistics);
        estimator.rows(query.root());
        memo = new Memo(estimator);
        search = new Search(memo, pruning);
        root = memo.insert(query.root());
        resultWidth = query.columns().size();
    }

    /** Adds the original text, run by H2, as one more implementation of the whole query. */
    public void addOriginal(Plan original, double cost) {
        root.physical()
                .add(new Implementation(
                        List.of(),
                        cost,
                        required -> required.equals(Required.IN_H2) ? Optional.of(List.of()) : Optional.empty(),
                        inputs -> original));
    }

    /** The cheapest plan whose result is produced at the location, if there is any. */
    public Optional<Result> best(Location location) {
        Required required = new Required(location, List.of());
        double handOver = location == Location.ENGINE ? EngineCosts.result(root.rows(), resultWidth) : 0;
        return search.optimize(root, required)
                .map(winner -> new Result(memo.extract(root, required), winner.cost() + handOver));
    }

    public int groupCount() {
        return memo.groups().size();
    }
}
