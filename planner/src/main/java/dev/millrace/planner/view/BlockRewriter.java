package dev.millrace.planner.view;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.WithNode;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Offers each aggregation and each whole {@link JoinBlock} of a plan for replacement, from the top down. */
abstract class BlockRewriter {
    /** Another plan, with fewer scans, for the wanted outputs of a block. */
    abstract Optional<Plan> replaceBlock(JoinBlock block, List<Symbol> wanted);

    /** Another plan, with fewer scans, for an aggregation. */
    Optional<Plan> replaceAggregation(AggregateNode aggregate) {
        return Optional.empty();
    }

    final Plan rewrite(Plan plan, Collection<Symbol> needed) {
        if (plan instanceof WithNode with) {
            Plan definition = with.cte().isKept() ? with.definition() : rewrite(with.definition(), columnsRead(with));
            return Plans.replaceInputs(with, List.of(definition, rewrite(with.body(), needed)));
        }
        Optional<Plan> replacement = Optional.empty();
        if (plan instanceof AggregateNode aggregate) {
            replacement = replaceAggregation(aggregate);
        } else if (JoinBlock.isPart(plan) || plan instanceof ScanNode) {
            replacement = replaceBlock(JoinBlock.of(plan), Lists.filter(plan.outputs(), needed::contains));
        }
        return replacement.isPresent() ? rewrite(replacement.get(), needed) : rewriteInputs(plan, needed);
    }

    private Plan rewriteInputs(Plan plan, Collection<Symbol> needed) {
        if (plan instanceof ApplyNode) {
            return plan;
        }
        Set<Symbol> below = Scalars.symbols(plan.expressions());
        below.addAll(needed);
        return Plans.mapInputs(plan, input -> {
            boolean sameBlock = JoinBlock.isPart(plan) && (JoinBlock.isPart(input) || input instanceof ScanNode);
            return sameBlock ? rewriteInputs(input, below) : rewrite(input, below);
        });
    }

    private static Set<Symbol> columnsRead(WithNode with) {
        Set<Symbol> read = new HashSet<>();
        for (CteScanNode scan : Plans.find(with.body(), CteScanNode.class)) {
            if (scan.cte().equals(with.cte())) {
                read.addAll(scan.columns());
            }
        }
        return read;
    }
}
