package dev.millrace.planner.view;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.Refresh;
import dev.millrace.planner.property.Lineage;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects what each group has to keep, so that its aggregates can follow rows that come and go. */
final class Measures {
    private final Scales scales;
    private final SymbolAllocator symbols;
    private final List<Refresh.Measure> measures = new ArrayList<>();
    private final Map<ViewShape.Measure, Integer> positions = new HashMap<>();
    private final Map<Scalar, Symbol> arguments = new LinkedHashMap<>();
    private final Map<Scalar, AggregateCall> averages = new LinkedHashMap<>();

    Measures(Scales scales, SymbolAllocator symbols) {
        this.scales = scales;
        this.symbols = symbols;
        count(null);
    }

    List<Refresh.Measure> all() {
        return List.copyOf(measures);
    }

    /** The arguments of their calls, over the outputs of the scans. */
    Map<Symbol, Scalar> arguments() {
        return Lists.zip(List.copyOf(arguments.values()), List.copyOf(arguments.keySet()));
    }

    /** For each average over a sum and a count, the call that H2 has for it. */
    Map<Scalar, AggregateCall> averages() {
        return averages;
    }

    /**
     * The value of one of the view's aggregates, over the outputs of the measures.
     *
     * @throws UnsupportedQueryException if it cannot follow changes
     */
    Scalar valueOf(AggregateCall call, JoinBlock input) {
        if (call.distinct()) {
            throw new UnsupportedQueryException("it has a DISTINCT aggregate");
        }
        Scalar value = call.argument() == null ? null : input.valueOf(call.argument());
        Symbol output = call.output();
        return switch (call.function()) {
            case COUNT -> outputOf(add(AggregateFunction.COUNT, value, output, List.of()));
            case SUM -> sum(requireNonNull(value), output);
            case AVG -> {
                SqlType total =
                        AggregateFunction.SUM.resultType(requireNonNull(value).type());
                List<Scalar> parts = List.of(sum(value, symbols.create("SUM", total)), outputOf(count(value)));
                Scalar average = new Call(Operation.AVERAGE, parts, output.type());
                averages.putIfAbsent(average, call.over(argument(value)));
                yield average;
            }
            case MIN, MAX -> {
                requireUniform(requireNonNull(value), input);
                yield outputOf(add(call.function(), value, output, List.of()));
            }
            default ->
                throw new UnsupportedQueryException("it has an aggregate other than COUNT, SUM, AVG, MIN and MAX");
        };
    }

    /** Of 1.0 and 1.00 a group would go on showing the one whose row is gone. */
    void requireUniform(Scalar value, JoinBlock input) {
        boolean uniform;
        if (value.type().kind() == TypeKind.NUMERIC) {
            uniform = scales.of(value).filter(found -> found.size() <= 1).isPresent();
        } else {
            Symbol column = value instanceof Symbol stored ? stored : symbols.create("KEY", value.type());
            uniform = input.inputs().stream().anyMatch(scan -> Lineage.hasUniformValues(scan, column));
        }
        if (!uniform) {
            throw new UnsupportedQueryException("equal values of a key, MIN or MAX may look different");
        }
    }

    private Symbol sum(Scalar value, Symbol output) {
        TypeKind kind = value.type().kind();
        if (kind == TypeKind.REAL) {
            throw new UnsupportedQueryException("a sum of REAL values depends on their order");
        }
        Map<Integer, Scalar> conditions = kind != TypeKind.NUMERIC
                ? Map.of(0, Literal.TRUE)
                : scales.of(value).orElseThrow(() -> new UnsupportedQueryException("the scale of a sum is not known"));
        List<Refresh.Summands> summands = new ArrayList<>();
        conditions.forEach((scale, condition) -> summands.add(new Refresh.Summands(
                scale, count(condition.equals(Literal.TRUE) ? value : Scalars.onlyIf(condition, value)))));
        return outputOf(add(AggregateFunction.SUM, value, output, List.copyOf(summands)));
    }

    private int count(@Nullable Scalar value) {
        return add(AggregateFunction.COUNT, value, symbols.create("COUNT", SqlType.BIGINT), List.of());
    }

    private int add(
            AggregateFunction function, @Nullable Scalar value, Symbol output, List<Refresh.Summands> summands) {
        return positions.computeIfAbsent(new ViewShape.Measure(function, value, false), key -> {
            AggregateCall call = new AggregateCall(output, function, value == null ? null : argument(value));
            measures.add(new Refresh.Measure(call, summands));
            return measures.size() - 1;
        });
    }

    private Symbol argument(Scalar value) {
        return arguments.computeIfAbsent(
                value, key -> value instanceof Symbol column ? column : symbols.create("ARG", value.type()));
    }

    private Symbol outputOf(int measure) {
        return measures.get(measure).call().output();
    }
}
