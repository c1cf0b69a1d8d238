package dev.millrace.planner.property;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.type.TypeKind;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Derives which columns cannot be NULL. */
public final class Nullability {
    private Nullability() {}

    /** The outputs of the plan that are never NULL. */
    public static Set<Symbol> nonNull(Plan plan) {
        return nonNull(plan, Lists.map(plan.inputs(), Nullability::nonNull));
    }

    /** The same, given the answer for each input. */
    public static Set<Symbol> nonNull(Plan plan, List<Set<Symbol>> inputs) {
        Set<Symbol> known = new HashSet<>();
        if (plan instanceof ScanNode scan) {
            known.addAll(Lists.filter(scan.outputs(), output -> !scan.table().isNullableAt(scan.columnOf(output))));
        } else if (plan instanceof CteScanNode scan) {
            known.addAll(Lists.filter(
                    scan.outputs(), output -> scan.cte().facts().nonNull().contains(scan.columnOf(output))));
        } else if (plan instanceof JoinNode join) {
            addJoin(join, inputs, known);
        } else if (plan instanceof UnionNode union) {
            known.addAll(union.outputs());
            for (int input = 0; input < inputs.size(); input++) {
                Map<Symbol, Symbol> sources = union.mapping(input);
                Set<Symbol> inInput = inputs.get(input);
                known.removeIf(output -> !inInput.contains(sources.get(output)));
            }
        } else if (plan instanceof WithNode) {
            known.addAll(inputs.get(1));
        } else if (plan instanceof UnaryPlan || plan instanceof ApplyNode) {
            // A filter's verdict on an outer column holds for the rows that pass it. A global aggregate has a row
            // without any.
            boolean hasOwnRow = plan instanceof AggregateNode aggregate && aggregate.isGlobal();
            known.addAll(hasOwnRow ? Set.of() : inputs.get(0));
            addUnary(plan, inputs.get(0), known);
        }
        return known;
    }

    /** Whether the value is never NULL where the given symbols are not. */
    public static boolean isNonNull(Scalar value, Set<Symbol> nonNull) {
        if (!(value instanceof Call call)) {
            return value instanceof Literal literal
                    ? literal.value() != null
                    : Scalars.isLiteral(value) || nonNull.contains(value);
        }
        return switch (call.operation()) {
            case IS_NULL, NOT_DISTINCT -> true;
            case COALESCE -> call.arguments().stream().anyMatch(argument -> isNonNull(argument, nonNull));
            case CASE, LIKE, TOO_MANY_ROWS, USER_CODE, OTHER -> false;
            case SESSION_VALUE -> call.type().kind() != TypeKind.NULL;
            default -> call.arguments().stream().allMatch(argument -> isNonNull(argument, nonNull));
        };
    }

    private static void addUnary(Plan plan, Set<Symbol> input, Set<Symbol> known) {
        if (plan instanceof FilterNode filter) {
            addRejected(filter.predicate(), known);
        } else if (plan instanceof ProjectNode project) {
            project.assignments().forEach((output, value) -> {
                if (isNonNull(value, input)) {
                    known.add(output);
                }
            });
        } else if (plan instanceof AggregateNode aggregate) {
            for (AggregateCall call : aggregate.calls()) {
                boolean hasValue = !aggregate.isGlobal()
                        && input.contains(call.argument())
                        && call.function().compareTo(AggregateFunction.LISTAGG) <= 0;
                if (hasValue || call.function() == AggregateFunction.COUNT) {
                    known.add(call.output());
                }
            }
        }
    }

    private static void addJoin(JoinNode join, List<Set<Symbol>> inputs, Set<Symbol> known) {
        known.addAll(inputs.get(0));
        if (join.kind() == JoinKind.INNER) {
            known.addAll(inputs.get(1));
        }
        if (join.kind().dropsUnmatchedLeft()) {
            addRejected(join.condition(), known);
        }
        if (join.mark() != null) {
            known.add(join.mark());
        }
    }

    private static void addRejected(Scalar condition, Set<Symbol> known) {
        known.addAll(
                Lists.filter(Scalars.symbols(condition), symbol -> Predicates.rejectsNulls(condition, Set.of(symbol))));
    }
}
