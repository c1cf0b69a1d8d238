package dev.millrace.planner.rule;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.property.Keys;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A grouping key that the other keys determine is no longer hashed: each group takes it from its first row. */
public final class PruneGroupingKeys implements Rule<AggregateNode> {
    @Override
    public Class<AggregateNode> root() {
        return AggregateNode.class;
    }

    @Override
    public Optional<Plan> apply(AggregateNode aggregate, RewriteContext context) {
        if (aggregate.keys().size() < 2
                || (aggregate.calls().isEmpty() && aggregate.keys().stream().noneMatch(PruneGroupingKeys::isWide))
                || aggregate.calls().stream().anyMatch(AggregateCall::distinct)) {
            return Optional.empty();
        }
        List<Symbol> keys = new ArrayList<>(aggregate.keys());
        List<AggregateCall> calls = new ArrayList<>(aggregate.calls());
        // A dropped key's symbol will name an aggregate's result, so below the aggregate it needs another.
        Map<Symbol, Symbol> below = new LinkedHashMap<>();
        // Integers hash best, so they are the last to go.
        List<Symbol> candidates = new ArrayList<>(keys);
        candidates.sort(Comparator.comparing(key -> key.type().kind().isInteger()));
        for (Symbol key : candidates) {
            List<Symbol> others = Lists.filter(keys, other -> !other.equals(key));
            if (!others.isEmpty()
                    && Keys.determinedBy(aggregate.input(), others).contains(key)) {
                keys.remove(key);
                below.put(key, context.symbols().copy(key));
            }
        }
        if (below.isEmpty()) {
            return Optional.empty();
        }

        calls.replaceAll(call -> call.renamed(symbol -> below.getOrDefault(symbol, symbol)));
        below.keySet().forEach(key -> calls.add(new AggregateCall(key, AggregateFunction.ANY_VALUE, below.get(key))));
        return Optional.of(
                new AggregateNode(Plans.rename(aggregate.input(), below), List.copyOf(keys), List.copyOf(calls)));
    }

    /** A DISTINCT has shortcuts that a grouping with calls lacks, so it is changed only for such keys. */
    private static boolean isWide(Symbol key) {
        return key.type().kind().isString() || key.type().kind() == TypeKind.OPAQUE;
    }
}
