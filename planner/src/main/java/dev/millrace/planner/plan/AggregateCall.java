package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.expression.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of an {@link AggregateNode}. A FILTER clause is bound as an argument that is NULL for other rows.
 *
 * @param argument null for COUNT(*)
 * @param separator LISTAGG's; empty for all others
 * @param spelling the SQL of an OTHER aggregate, with a place for each field of the argument; null for all others
 */
public record AggregateCall(
        Symbol output,
        AggregateFunction function,
        @Nullable Symbol argument,
        boolean distinct,
        String separator,
        @Nullable SqlTemplate spelling) {
    public AggregateCall(Symbol output, AggregateFunction function, @Nullable Symbol argument) {
        this(output, function, argument, false, "", null);
    }

    public AggregateCall withOutput(Symbol newOutput) {
        return new AggregateCall(newOutput, function, argument, distinct, separator, spelling);
    }

    /** The same aggregate, without DISTINCT, over another column. */
    public AggregateCall over(@Nullable Symbol newArgument) {
        return new AggregateCall(output, function, newArgument, false, separator, spelling);
    }

    /** The result for no rows. */
    public Literal emptyResult() {
        return function == AggregateFunction.COUNT ? Literal.bigint(0) : Literal.nullOf(output.type());
    }

    /** Whether users would notice another order of the input rows. */
    public boolean dependsOnOrder() {
        return function == AggregateFunction.LISTAGG || function == AggregateFunction.OTHER;
    }

    AggregateCall renamed(Renaming renaming) {
        Symbol newArgument = argument == null ? null : renaming.symbol(argument);
        return new AggregateCall(renaming.symbol(output), function, newArgument, distinct, separator, spelling);
    }
}
