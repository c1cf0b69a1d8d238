package dev.millrace.planner.rewrite;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.DistinctLimitNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.property.Lineage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The way of a column from a scan to an operator's output, through operators that keep it beside the other columns of
 * its row.
 *
 * @param column the scan's output
 * @param isRead whether anything on the way does more than pass it on
 * @param passesLimit whether a row limit is on the way
 */
record ColumnPath(ScanNode scan, Symbol column, boolean isRead, boolean passesLimit) {
    /** Where an operator takes an output from. */
    private record Source(int input, Symbol symbol) {
        Plan in(Plan node) {
            return node.inputs().get(input);
        }

        Plan replaceIn(Plan node, Plan replacement) {
            List<Plan> inputs = new ArrayList<>(node.inputs());
            inputs.set(input, replacement);
            return node.withInputs(List.copyOf(inputs));
        }
    }

    static Optional<ColumnPath> of(Plan plan, Symbol output) {
        if (plan instanceof ScanNode scan) {
            boolean filtered = scan.dynamicFilters().stream()
                    .anyMatch(filter -> filter.key().equals(output));
            return Optional.of(new ColumnPath(scan, output, filtered, false));
        }
        return source(plan, output)
                .flatMap(source -> of(source.in(plan), source.symbol())
                        .filter(below ->
                                !(plan instanceof AggregateNode aggregate) || hasOneRowPerGroup(aggregate, below.scan))
                        .map(below -> new ColumnPath(
                                below.scan,
                                below.column,
                                below.isRead
                                        || Scalars.symbols(without(plan, output).expressions())
                                                .contains(source.symbol()),
                                below.passesLimit || Plans.isLimit(plan))));
    }

    /** The plan with one more output, which the scan reads at a position and which goes the way of an existing output. */
    static Plan adding(Plan plan, Symbol beside, Symbol added, int position, SymbolAllocator symbols) {
        if (plan instanceof ScanNode scan) {
            return scan.withColumn(added, position);
        }
        Source source = source(plan, beside).orElseThrow();
        Symbol below = plan instanceof AggregateNode ? symbols.copy(added) : added;
        Plan input = adding(source.in(plan), source.symbol(), below, position, symbols);
        if (plan instanceof AggregateNode aggregate) {
            AggregateCall call = new AggregateCall(added, AggregateFunction.ANY_VALUE, below);
            return new AggregateNode(input, aggregate.keys(), Lists.append(aggregate.calls(), call));
        }
        return plan instanceof ProjectNode project
                ? new ProjectNode(
                        input, Lists.append(project.outputs(), added), Lists.append(project.expressions(), added))
                : source.replaceIn(plan, input);
    }

    /** The plan without an output that nothing reads on its way. */
    static Plan removing(Plan plan, Symbol unread) {
        if (plan instanceof ScanNode scan) {
            return scan.withOutputs(Lists.filter(scan.outputs(), other -> !other.equals(unread)));
        }
        Source source = source(plan, unread).orElseThrow();
        return source.replaceIn(without(plan, unread), removing(source.in(plan), source.symbol()));
    }

    int position() {
        return scan.columnOf(column);
    }

    private static Optional<Source> source(Plan plan, Symbol output) {
        if (plan instanceof ProjectNode project) {
            return project.assignments().get(output) instanceof Symbol source
                    ? Optional.of(new Source(0, source))
                    : Optional.empty();
        }
        if (plan instanceof AggregateNode aggregate) {
            return aggregate.calls().stream()
                    .filter(call -> call.output().equals(output) && call.function() == AggregateFunction.ANY_VALUE)
                    .findFirst()
                    .map(AggregateCall::argument)
                    .map(argument -> new Source(0, argument));
        }
        boolean keepsRows =
                plan instanceof JoinNode || (plan instanceof UnaryPlan && !(plan instanceof DistinctLimitNode));
        for (int input = 0; keepsRows && input < plan.inputs().size(); input++) {
            if (plan.inputs().get(input).outputs().contains(output)) {
                return Optional.of(new Source(input, output));
            }
        }
        return Optional.empty();
    }

    /** The operator without its own mention of an output, if it has one. */
    private static Plan without(Plan plan, Symbol output) {
        if (plan instanceof ProjectNode project) {
            Map<Symbol, Scalar> kept = project.assignments();
            kept.remove(output);
            return ProjectNode.of(project.input(), kept);
        }
        return plan instanceof AggregateNode aggregate
                ? new AggregateNode(
                        aggregate.input(),
                        aggregate.keys(),
                        Lists.filter(aggregate.calls(), call -> !call.output().equals(output)))
                : plan;
    }

    /** Whether all rows of a group come from the same row of the scan, or all from none. */
    private static boolean hasOneRowPerGroup(AggregateNode aggregate, ScanNode scan) {
        BaseTable table = scan.table();
        List<Integer> keys = aggregate.keys().stream()
                .flatMap(key -> Lineage.origin(aggregate.input(), key).stream())
                .filter(origin -> origin.scan().equals(scan))
                .map(Lineage.Origin::position)
                .filter(position -> !table.isNullableAt(position))
                .toList();
        return table.constraintsHold() && table.isUnique(keys);
    }
}
