package dev.millrace.planner.rule;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.MarkDistinctNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import dev.millrace.planner.type.SqlType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Removes DISTINCT from aggregates. If all are DISTINCT over one column, a grouping below removes the duplicates.
 * Otherwise a MarkDistinct per column flags first occurrences, and the aggregates see NULL for the others.
 */
public final class LowerDistinctAggregates implements Rule<AggregateNode> {
    @Override
    public Class<AggregateNode> root() {
        return AggregateNode.class;
    }

    @Override
    public Optional<Plan> apply(AggregateNode aggregate, RewriteContext context) {
        List<AggregateCall> distinct = Lists.filter(aggregate.calls(), AggregateCall::distinct);
        List<Symbol> arguments = Lists.distinct(Lists.map(distinct, call -> requireNonNull(call.argument())));
        if (distinct.isEmpty()) {
            return Optional.empty();
        }
        if (arguments.size() == 1 && distinct.size() == aggregate.calls().size()) {
            Plan unique = AggregateNode.distinct(aggregate.input(), Lists.concat(aggregate.keys(), arguments));
            return Optional.of(new AggregateNode(
                    unique, aggregate.keys(), Lists.map(distinct, call -> call.over(call.argument()))));
        }
        Plan marked = aggregate.input();
        Map<Symbol, Scalar> firstValues = new LinkedHashMap<>();
        Map<Symbol, Symbol> replacements = new HashMap<>();
        for (Symbol argument : arguments) {
            Symbol marker = context.symbols().create("FIRST", SqlType.BOOLEAN);
            marked = new MarkDistinctNode(marked, Lists.union(aggregate.keys(), List.of(argument)), marker);
            Symbol firstValue = context.symbols().create(argument.name(), argument.type());
            firstValues.put(firstValue, Scalars.onlyIf(marker, argument));
            replacements.put(argument, firstValue);
        }
        List<AggregateCall> calls = Lists.map(
                aggregate.calls(), call -> call.distinct() ? call.over(replacements.get(call.argument())) : call);
        return Optional.of(new AggregateNode(ProjectNode.extending(marked, firstValues), aggregate.keys(), calls));
    }
}
