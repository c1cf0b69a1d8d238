package dev.millrace.planner.memo;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Splits aggregates into those over one input of a join, and those that combine their results above it. */
final class PartialAggregates {
    private final Set<Symbol> own;
    private final boolean padded;
    private final SymbolAllocator symbols;
    private final Map<Symbol, Scalar> arguments = new LinkedHashMap<>();
    private final Map<Partial, AggregateCall> partials = new LinkedHashMap<>();

    /** @param value null for COUNT(*) */
    private record Partial(
            AggregateFunction function, @Nullable Scalar value) {}

    /**
     * @param own the input's columns
     * @param padded whether an outer join puts NULLs in their place
     */
    PartialAggregates(Set<Symbol> own, boolean padded, SymbolAllocator symbols) {
        this.own = own;
        this.padded = padded;
        this.symbols = symbols;
    }

    /**
     * What stays above the joins if an aggregate of the value is split; nothing if it cannot be. In a pivot, such as
     * {@code SUM(CASE WHEN day.name = 'Monday' THEN sale.amount END)}, the conditions stay and choose among partial results.
     */
    Optional<List<Scalar>> remainder(Scalar value) {
        if (canMove(value)) {
            return Optional.of(List.of());
        }
        if (!(value instanceof Call choice
                && choice.is(Operation.CASE)
                && choice.type().kind().isExactNumber())) {
            return Optional.empty();
        }
        List<Scalar> conditions = new ArrayList<>();
        for (int index = 0; index < choice.arguments().size(); index++) {
            Scalar part = choice.argument(index);
            if (isCondition(choice, index)) {
                conditions.add(part);
            } else if (!isNull(part) && !canLeave(part, choice)) {
                return Optional.empty();
            }
        }
        return Optional.of(conditions);
    }

    /**
     * Adds the partial aggregates of a call that can be split, and gives what each joined row contributes to it.
     *
     * @param value the call's argument; null for COUNT(*)
     */
    Scalar split(AggregateCall call, @Nullable Scalar value) {
        if (value == null) {
            // A padded row counts as one row, and as no value.
            return coalesce(partial(call, null, SqlType.BIGINT), 1);
        }
        SqlType type = call.output().type();
        if (canMove(value)) {
            return partial(call, value, type);
        }
        Call choice = (Call) value;
        List<Scalar> parts = new ArrayList<>();
        for (int index = 0; index < choice.arguments().size(); index++) {
            Scalar part = choice.argument(index);
            if (isCondition(choice, index)) {
                parts.add(part);
            } else {
                parts.add(
                        isNull(part)
                                ? Literal.nullOf(type)
                                : partial(call, part, call.function().resultType(part.type())));
            }
        }
        return new Call(Operation.CASE, parts, type);
    }

    /** The input, grouped for all the calls that were split. */
    Plan over(Plan input, List<Symbol> keys) {
        return new AggregateNode(ProjectNode.extending(input, arguments), keys, List.copyOf(partials.values()));
    }

    static Scalar coalesce(Symbol count, long otherwise) {
        return new Call(Operation.COALESCE, List.of(count, Literal.bigint(otherwise)), SqlType.BIGINT);
    }

    private Symbol partial(AggregateCall call, @Nullable Scalar value, SqlType type) {
        return partials.computeIfAbsent(new Partial(call.function(), value), absent -> {
                    Symbol argument = null;
                    if (value != null) {
                        argument =
                                symbols.create(requireNonNull(call.argument()).name(), value.type());
                        arguments.put(argument, value);
                    }
                    return new AggregateCall(symbols.create(call.output().name(), type), call.function(), argument);
                })
                .output();
    }

    /** Outside its CASE a result is computed for all rows, and the condition may be there to prevent an overflow. */
    private boolean canLeave(Scalar result, Call choice) {
        boolean mayFail = Scalars.contains(
                result,
                part -> part instanceof Call call
                        && (call.operation().isArithmetic()
                                ? call.type().kind().isInteger()
                                : call.is(Operation.CONVERT)
                                        && !call.argument(0).type().kind().isExactNumber()));
        return canMove(result)
                && !mayFail
                && result.type().kind() == choice.type().kind();
    }

    /** Below the joins the value is computed for rows that they would drop, so it must not be one that is apt to fail. */
    private boolean canMove(Scalar value) {
        boolean mayFail = Scalars.contains(
                value,
                part -> part instanceof Call call
                        && (call.is(Operation.DIVIDE)
                                || call.is(Operation.MODULO)
                                || call.is(Operation.CAST)
                                || call.is(Operation.USER_CODE)
                                || call.is(Operation.OTHER)));
        return Scalars.readsOnly(value, own) && !mayFail && (!padded || Predicates.isNullWhen(value, own));
    }

    private static boolean isCondition(Call choice, int index) {
        return index % 2 == 0 && index + 1 < choice.arguments().size();
    }

    private static boolean isNull(Scalar value) {
        return value instanceof Literal literal && literal.value() == null;
    }
}
