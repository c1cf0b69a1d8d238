package dev.millrace.planner.view;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.MaterializedView;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.property.Lineage;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A view in the form that matching needs: inner joins of tables under a condition, perhaps grouped. All expressions
 * are over the outputs of the scans.
 *
 * @param keys nothing if the view does not group; an empty list if it aggregates all rows into one
 * @param values the columns that hold an expression's value
 * @param inexact those of them that hold a key whose group may have equal values that differ, such as 1.0 and 1.00
 * @param aggregates the columns that hold an aggregate
 */
record ViewShape(
        MaterializedView view,
        JoinBlock block,
        Optional<List<Scalar>> keys,
        Map<Symbol, Scalar> values,
        Set<Symbol> inexact,
        Map<Symbol, Measure> aggregates) {
    /**
     * An aggregate by what it computes.
     *
     * @param argument null for COUNT(*)
     */
    record Measure(AggregateFunction function, @Nullable Scalar argument, boolean distinct) {
        static Measure of(AggregateCall call, JoinBlock input) {
            return new Measure(
                    call.function(), call.argument() == null ? null : input.valueOf(call.argument()), call.distinct());
        }

        Measure map(UnaryOperator<Scalar> change) {
            return argument == null ? this : new Measure(function, change.apply(argument), distinct);
        }
    }

    /** Nothing if the view has HAVING, a limit, an outer join, a subquery, a set operation or a window. */
    static Optional<ViewShape> of(MaterializedView view, Plan definition) {
        Map<Symbol, Scalar> columns =
                Lists.zip(view.query().columns(), view.query().columns());
        Plan top = definition;
        while (top instanceof ProjectNode || top instanceof SortNode) {
            if (top instanceof ProjectNode project) {
                columns.replaceAll((column, value) -> Scalars.substitute(value, project.assignments()));
            }
            top = top.inputs().get(0);
        }
        // Without a grouping, a sort would show in the order of a plain scan, so it stays in the block and fails it.
        ViewShape shape =
                top instanceof AggregateNode aggregate ? grouped(view, aggregate, columns) : plain(view, definition);
        return shape.block.scans().size() == shape.block.inputs().size() ? Optional.of(shape) : Optional.empty();
    }

    private static ViewShape plain(MaterializedView view, Plan definition) {
        JoinBlock block = JoinBlock.of(definition);
        List<Symbol> columns = view.query().columns();
        return new ViewShape(
                view,
                block,
                Optional.empty(),
                Lists.zip(columns, Lists.map(columns, block::valueOf)),
                Set.of(),
                Map.of());
    }

    private static ViewShape grouped(MaterializedView view, AggregateNode aggregate, Map<Symbol, Scalar> columns) {
        JoinBlock block = JoinBlock.of(aggregate.input());
        List<Symbol> exactKeys =
                Lists.filter(aggregate.keys(), key -> Lineage.hasUniformValues(aggregate.input(), key));
        Map<Symbol, AggregateCall> calls =
                Lists.zip(Lists.map(aggregate.calls(), AggregateCall::output), aggregate.calls());
        Map<Symbol, Scalar> values = new LinkedHashMap<>();
        Set<Symbol> inexact = new HashSet<>();
        Map<Symbol, Measure> aggregates = new LinkedHashMap<>();
        columns.forEach((column, value) -> {
            AggregateCall call = value instanceof Symbol symbol ? calls.get(symbol) : null;
            if (call != null) {
                if (!call.dependsOnOrder()) {
                    aggregates.put(column, Measure.of(call, block));
                }
            } else if (Scalars.readsOnly(value, exactKeys)) {
                values.put(column, Scalars.substitute(value, block.definitions()));
            } else if (value instanceof Symbol key) {
                values.put(column, block.valueOf(key));
                inexact.add(column);
            }
        });
        return new ViewShape(
                view, block, Optional.of(Lists.map(aggregate.keys(), block::valueOf)), values, inexact, aggregates);
    }
}
