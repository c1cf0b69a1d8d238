package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;

/**
 * One row per distinct key, in order of first appearance; without keys, exactly one row. Without calls it is DISTINCT.
 *
 * @param spelledDistinct whether it stands for the word DISTINCT. That changes no row, but H2 may run it differently
 */
public record AggregateNode(Plan input, List<Symbol> keys, List<AggregateCall> calls, boolean spelledDistinct)
        implements UnaryPlan {
    public AggregateNode(Plan input, List<Symbol> keys, List<AggregateCall> calls) {
        this(input, keys, calls, false);
    }

    public static AggregateNode distinct(Plan input, List<Symbol> keys) {
        return new AggregateNode(input, Lists.distinct(keys), List.of(), true);
    }

    public boolean isGlobal() {
        return keys.isEmpty();
    }

    /** Whether its rows stay the same however often an input row is repeated. */
    public boolean ignoresDuplicates() {
        return calls.stream().allMatch(call -> switch (call.function()) {
            case MIN, MAX, ANY_VALUE -> call.inputs().size() == 1;
            default -> false;
        });
    }

    @Override
    public List<Symbol> outputs() {
        return Lists.concat(keys, Lists.map(calls, AggregateCall::output));
    }

    @Override
    public Plan withInput(Plan replacement) {
        return new AggregateNode(replacement, keys, calls, spelledDistinct);
    }

    @Override
    public List<Scalar> expressions() {
        List<Scalar> read = new ArrayList<>(keys);
        calls.forEach(call -> read.addAll(call.inputs()));
        return read;
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new AggregateNode(
                input, renaming.symbols(keys), Lists.map(calls, call -> call.renamed(renaming)), spelledDistinct);
    }
}
