package dev.millrace.planner.rewrite;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.property.Nullability;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Derives, bottom-up, which columns can be NULL, counting the padding of outer joins, and removes the handling of
 * NULLs that cannot occur: IS NULL tests, COALESCE, null-safe equality and the argument of COUNT.
 */
public final class UnifyNullableType implements Rewriter {
    @Override
    public String description() {
        return "Works out which columns can be NULL, and removes the handling of NULLs that cannot occur.";
    }

    @Override
    public Plan rewrite(Plan root, RewriteContext context) {
        return derive(root).plan();
    }

    private record Derived(Plan plan, Set<Symbol> nonNull) {}

    private static Derived derive(Plan node) {
        List<Derived> inputs = Lists.map(node.inputs(), UnifyNullableType::derive);
        List<Set<Symbol>> inputSets = Lists.map(inputs, Derived::nonNull);
        Set<Symbol> nonNull = new HashSet<>();
        inputSets.forEach(nonNull::addAll);
        Plan plan = simplified(Plans.replaceInputs(node, Lists.map(inputs, Derived::plan)), nonNull);
        return new Derived(plan, Nullability.nonNull(plan, inputSets));
    }

    private static Plan simplified(Plan node, Set<Symbol> nonNull) {
        if (node instanceof AggregateNode aggregate) {
            return new AggregateNode(aggregate.input(), aggregate.keys(), Lists.map(aggregate.calls(), call -> {
                boolean countsRows = call.function() == AggregateFunction.COUNT
                        && !call.distinct()
                        && nonNull.contains(call.argument());
                return countsRows ? call.over(null) : call;
            }));
        }
        UnaryOperator<Scalar> simplify =
                scalar -> Scalars.rewrite(scalar, part -> part instanceof Call call ? simplified(call, nonNull) : part);
        return Plans.mapExpressions(node, simplify, simplify);
    }

    private static Scalar simplified(Call call, Set<Symbol> nonNull) {
        return switch (call.operation()) {
            case IS_NULL -> Nullability.isNonNull(call.argument(0), nonNull) ? Literal.FALSE : call;
            case COALESCE -> Nullability.isNonNull(call.argument(0), nonNull) ? call.argument(0) : call;
            case NOT_DISTINCT ->
                call.arguments().stream().allMatch(argument -> Nullability.isNonNull(argument, nonNull))
                        ? Predicates.equal(call.argument(0), call.argument(1))
                        : call;
            default -> call;
        };
    }
}
