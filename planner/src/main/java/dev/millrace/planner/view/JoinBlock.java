package dev.millrace.planner.view;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanHint;
import dev.millrace.planner.plan.ScanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A tree of filters, projections and inner joins, flattened: the product of some inputs under one condition.
 *
 * @param inputs scans, and whatever other operators lie below the tree
 * @param conjuncts over the outputs of the inputs
 * @param definitions the projected columns, over the outputs of the inputs
 */
record JoinBlock(List<Plan> inputs, List<Scalar> conjuncts, Map<Symbol, Scalar> definitions) {
    /** Spelling out stacked projections can double an expression at each of them, so a large one ends the block. */
    private static final int MAX_EXPRESSION_SIZE = 300;

    static boolean isPart(Plan plan) {
        return plan instanceof FilterNode
                || plan instanceof ProjectNode
                || (plan instanceof JoinNode join && join.kind() == JoinKind.INNER);
    }

    static JoinBlock of(Plan plan) {
        JoinBlock alone = new JoinBlock(List.of(plan), List.of(), Map.of());
        if (!isPart(plan)) {
            return alone;
        }
        List<Plan> inputs = new ArrayList<>();
        List<Scalar> conjuncts = new ArrayList<>();
        Map<Symbol, Scalar> definitions = new HashMap<>();
        for (JoinBlock below : Lists.map(plan.inputs(), JoinBlock::of)) {
            inputs.addAll(below.inputs);
            conjuncts.addAll(below.conjuncts);
            definitions.putAll(below.definitions);
        }
        List<Scalar> own = Lists.map(plan.expressions(), scalar -> Scalars.substitute(scalar, definitions));
        if (!(plan instanceof ProjectNode)) {
            conjuncts.addAll(Predicates.conjuncts(own.get(0)));
            return new JoinBlock(inputs, conjuncts, definitions);
        }
        return own.stream().anyMatch(value -> Scalars.size(value) > MAX_EXPRESSION_SIZE)
                ? alone
                : new JoinBlock(inputs, conjuncts, Lists.zip(plan.outputs(), own));
    }

    /** Joins the inputs in their order, and tests each conjunct as soon as its columns are there. */
    static Plan join(List<Plan> inputs, List<Scalar> conjuncts) {
        Set<Symbol> available = new HashSet<>();
        List<Scalar> pending = new ArrayList<>(conjuncts);
        Plan joined = null;
        for (Plan input : inputs) {
            Plan filtered = FilterNode.of(input, take(pending, Set.copyOf(input.outputs())));
            available.addAll(input.outputs());
            joined = joined == null
                    ? filtered
                    : new JoinNode(JoinKind.INNER, joined, filtered, Predicates.and(take(pending, available)));
        }
        return FilterNode.of(requireNonNull(joined), pending);
    }

    /** An output of the block, over the outputs of its inputs. */
    Scalar valueOf(Symbol output) {
        return definitions.getOrDefault(output, output);
    }

    /** The inputs that read a table, unless a hint speaks of them. */
    List<ScanNode> scans() {
        return inputs.stream()
                .filter(input -> input instanceof ScanNode scan && scan.hint().equals(ScanHint.NONE))
                .map(ScanNode.class::cast)
                .toList();
    }

    /** Removes the conjuncts that can be tested on the columns from the list, and returns them. */
    static List<Scalar> take(List<Scalar> pending, Set<Symbol> available) {
        List<Scalar> ready = Lists.filter(pending, conjunct -> Scalars.readsOnly(conjunct, available));
        pending.removeAll(ready);
        return ready;
    }
}
