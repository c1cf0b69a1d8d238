package dev.millrace.planner.rule;

import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.property.Keys;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Drops the sort keys that earlier ones determine, as they can break no tie. H2's order of groups and distinct rows puts
 * every column of an entity behind its key, which would keep all of them from being fetched late.
 */
public final class PruneSortKeys implements Rule<SortNode> {
    @Override
    public Class<SortNode> root() {
        return SortNode.class;
    }

    @Override
    public Optional<Plan> apply(SortNode sort, RewriteContext context) {
        if (sort.keys().size() < 2 || !Plans.contains(sort, AggregateNode.class::isInstance)) {
            return Optional.empty();
        }
        List<SortKey> kept = new ArrayList<>();
        Set<Symbol> determined = Set.of();
        for (SortKey key : sort.keys()) {
            if (!determined.contains(key.symbol())) {
                kept.add(key);
                determined = Keys.determinedBy(sort.input(), SortKey.symbols(kept));
            }
        }
        return kept.size() == sort.keys().size()
                ? Optional.empty()
                : Optional.of(new SortNode(sort.input(), List.copyOf(kept)));
    }
}
