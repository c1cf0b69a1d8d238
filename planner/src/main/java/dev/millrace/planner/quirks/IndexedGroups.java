package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.property.Keys;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the subqueries that H2 may reject inside a query with groups or windows. Where it forms groups along an index,
 * it leaves the last group open. The outer query then compares that group's key with the last row that the subquery
 * looked at, and raises 90016 if a condition had discarded that row.
 */
final class IndexedGroups {
    private IndexedGroups() {}

    static void check(List<ApplyNode> subqueries) {
        if (subqueries.stream().anyMatch(apply -> computesWithIndexedKey(apply.subquery(), Set.of()))) {
            throw refuse("a subquery that computes with its indexed grouping key, which H2 may reject here");
        }
    }

    /** @param operands what the expressions above the node read; a key that is only passed on does no harm */
    private static boolean computesWithIndexedKey(Plan node, Set<Symbol> operands) {
        if (node instanceof AggregateNode groups
                && Plans.contains(groups.input(), input -> input instanceof FilterNode || input instanceof JoinNode)
                && Plans.find(groups.input(), ScanNode.class).stream()
                        .anyMatch(scan -> isAtRisk(groups, operands, scan))) {
            return true;
        }
        Set<Symbol> read = new HashSet<>();
        if (!(node instanceof JoinNode)) {
            read.addAll(operands);
            read.addAll(Correlations.read(
                    Lists.filter(node.expressions(), value -> value instanceof Call || node instanceof FilterNode),
                    node instanceof ApplyNode apply ? List.of(apply) : List.of()));
        }

        return node.inputs().stream().anyMatch(input -> computesWithIndexedKey(input, read));
    }

    /** A column that the keys determine is among our keys, but not among H2's, so even passing it on counts. */
    private static boolean isAtRisk(AggregateNode groups, Set<Symbol> operands, ScanNode scan) {
        List<Symbol> keys = Lists.filter(groups.keys(), scan.outputs()::contains);
        if (keys.size() < groups.keys().size()) {
            return !keys.isEmpty() && determine(keys, groups);
        }
        return (!Collections.disjoint(keys, operands) && leadAnIndex(keys, scan))
                || keys.stream()
                        .anyMatch(key ->
                                keys.size() > 1 && determine(Lists.filter(keys, other -> !other.equals(key)), groups));
    }

    private static boolean determine(List<Symbol> someKeys, AggregateNode groups) {
        return Keys.determinedBy(groups.input(), someKeys).containsAll(groups.keys());
    }

    private static boolean leadAnIndex(List<Symbol> keys, ScanNode scan) {
        List<Integer> columns = Lists.map(keys, scan::columnOf);
        return scan.table().indexes().stream()
                .anyMatch(index -> index.columns().containsAll(columns)
                        && columns.contains(index.columns().get(0)));
    }
}
