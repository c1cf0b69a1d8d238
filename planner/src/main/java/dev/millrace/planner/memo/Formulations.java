package dev.millrace.planner.memo;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.ProjectNode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The memo's top group, the query's result. It has one expression for each {@link Formulation}, which selects the
 * result's columns from that formulation's group. Formulations share the groups of all that they have in common.
 */
final class Formulations {
    /** How many splits of joins may be tried for each formulation. Counting keeps plans independent of the clock. */
    private static final int SPLITS = 1500;

    private final Map<Formulation, Group> roots = new LinkedHashMap<>();
    private final Set<Cte> tried = new HashSet<>();
    private @Nullable Group top;
    private int splitsLeft;

    Group top() {
        return requireNonNull(top).current();
    }

    void add(Formulation formulation, @Nullable TransformationRule rule, Memo memo) {
        splitsLeft = SPLITS;
        Group root = memo.insert(formulation.plan());
        roots.put(formulation, root);
        List<Symbol> columns = Lists.distinct(memo.context().resultColumns());
        GroupExpression result =
                new GroupExpression(new ProjectNode(root.reference(), columns, List.copyOf(columns)), List.of(root));
        result.setMadeBy(rule);
        if (top == null) {
            top = memo.newGroup(result, columns, root.rows());
        } else {
            memo.add(top, result);
        }
    }

    /** The one with the cheapest plan so far; null if none has a plan. */
    @Nullable
    Formulation cheapest() {
        Formulation cheapest = null;
        double least = Double.POSITIVE_INFINITY;
        for (Formulation formulation : roots.keySet()) {
            Winner winner = winner(formulation);
            if (winner != null && (cheapest == null || winner.cost() < least)) {
                cheapest = formulation;
                least = winner.cost();
            }
        }
        return cheapest;
    }

    /** Null if it cannot run, or was pruned. */
    @Nullable
    Winner winner(Formulation formulation) {
        return requireNonNull(roots.get(formulation)).current().winner(Required.IN_ENGINE);
    }

    /** The CTEs that have been inlined in some formulation. */
    Set<Cte> tried() {
        return tried;
    }

    /** Takes one split from the budget; false once that is spent. */
    boolean trySplit() {
        return splitsLeft-- > 0;
    }
}
