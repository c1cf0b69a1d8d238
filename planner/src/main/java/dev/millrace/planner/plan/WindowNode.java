package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Adds the results of window functions that share a partitioning and an order. The rows keep their order. */
public record WindowNode(Plan input, List<Symbol> partition, List<SortKey> order, List<WindowCall> calls)
        implements UnaryPlan {
    /** The rows whose position in their partition, counted from 0, is at least {@code from} and below {@code to}. */
    public static Plan slice(
            Plan input, List<Symbol> partition, List<SortKey> order, long from, long to, SymbolAllocator symbols) {
        Symbol number = symbols.create("ROW_NUMBER", SqlType.BIGINT);
        Plan numbered = new WindowNode(
                input, Lists.distinct(partition), SortKey.withoutRepeats(order), List.of(WindowCall.rowNumber(number)));
        return FilterNode.of(
                numbered,
                List.of(
                        from == 0 ? Literal.TRUE : Predicates.compare(Operation.GREATER, number, Literal.bigint(from)),
                        Predicates.compare(Operation.LESS_OR_EQUAL, number, Literal.bigint(to))));
    }

    @Override
    public List<Symbol> outputs() {
        return Lists.concat(input.outputs(), Lists.map(calls, WindowCall::output));
    }

    @Override
    public Plan withInput(Plan replacement) {
        return new WindowNode(replacement, partition, order, calls);
    }

    @Override
    public List<Scalar> expressions() {
        List<Scalar> read = new ArrayList<>(Lists.concat(partition, SortKey.symbols(order)));
        for (WindowCall call : calls) {
            read.addAll(call.arguments());
            read.addAll(call.frame().boundaries());
        }
        return read;
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new WindowNode(
                input,
                renaming.symbols(partition),
                renaming.sortKeys(order),
                Lists.map(calls, call -> call.renamed(renaming)));
    }

    /** Whether it computes nothing but row numbers, over a single partition. */
    public boolean onlyNumbersAllRows() {
        return partition.isEmpty() && calls.stream().allMatch(call -> call.function() == WindowFunction.ROW_NUMBER);
    }
}
