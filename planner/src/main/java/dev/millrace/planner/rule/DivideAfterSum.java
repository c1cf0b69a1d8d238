package dev.millrace.planner.rule;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.property.Lineage;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;

/**
 * Turns {@code SUM(x / 100)} into {@code SUM(x) * 0.01}. H2 gives a decimal quotient more digits than a long has, so only
 * its own code can divide row by row. The two are equal if no quotient is rounded.
 */
public final class DivideAfterSum implements Rule<AggregateNode> {
    @Override
    public Class<AggregateNode> root() {
        return AggregateNode.class;
    }

    @Override
    public Optional<Plan> apply(AggregateNode aggregate, RewriteContext context) {
        if (!(aggregate.input() instanceof ProjectNode project)) {
            return Optional.empty();
        }
        Map<Symbol, Scalar> inputs = new LinkedHashMap<>(project.assignments());
        Map<Symbol, Scalar> outputs = new LinkedHashMap<>();
        aggregate.outputs().forEach(output -> outputs.put(output, output));
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall call : aggregate.calls()) {
            Scalar argument =
                    call.function() == AggregateFunction.SUM && !call.distinct() ? inputs.get(call.argument()) : null;
            Optional<BigDecimal> factor =
                    argument instanceof Call quotient ? exactFactor(quotient, project.input()) : Optional.empty();
            if (factor.isEmpty()) {
                calls.add(call);
                continue;
            }
            Scalar dividend = ((Call) requireNonNull(argument)).argument(0);
            Symbol summed = context.symbols().create("DIVIDEND", dividend.type());
            Symbol sum = context.symbols().create("DIVIDENDS", AggregateFunction.SUM.resultType(dividend.type()));
            inputs.put(summed, dividend);
            calls.add(new AggregateCall(sum, AggregateFunction.SUM, summed));
            outputs.put(call.output(), scaled(sum, factor.get(), call.output().type()));
        }
        return calls.equals(aggregate.calls())
                ? Optional.empty()
                : Optional.of(ProjectNode.of(
                        new AggregateNode(ProjectNode.of(project.input(), inputs), aggregate.keys(), calls), outputs));
    }

    /** What a division multiplies by, if the quotient's scale holds every product. */
    private static Optional<BigDecimal> exactFactor(Call quotient, Plan input) {
        if (!quotient.is(Operation.DIVIDE)
                || quotient.type().kind() != TypeKind.NUMERIC
                || quotient.argument(0).type().kind() != TypeKind.NUMERIC
                || Scalars.contains(Slot.withExamples(quotient), BoundParameter.class::isInstance)
                || !(quotient.argument(1) instanceof Literal literal
                        && literal.type().kind().isExactNumber())
                || literal.value() == null
                || largestScale(quotient.argument(0), input)
                        > quotient.argument(0).type().scale()) {
            return Optional.empty();
        }
        BigDecimal divisor = ValueOrder.decimal(literal.value());
        int digits = quotient.type().scale() - quotient.argument(0).type().scale();
        if (divisor.signum() == 0 || digits < 0) {
            return Optional.empty();
        }
        BigDecimal factor =
                BigDecimal.ONE.divide(divisor, digits, RoundingMode.DOWN).stripTrailingZeros();
        return factor.multiply(divisor).compareTo(BigDecimal.ONE) == 0
                ? Optional.of(factor.setScale(Math.max(0, factor.scale()), RoundingMode.UNNECESSARY))
                : Optional.empty();
    }

    /** A bound on the scales of the values. That of the type is none: H2 gives MOD the type of its divisor, for one. */
    private static double largestScale(Scalar value, Plan input) {
        if (value.type().kind() != TypeKind.NUMERIC) {
            return value.type().kind().isInteger() ? 0 : Double.POSITIVE_INFINITY;
        }
        if (value instanceof Literal literal) {
            return literal.value() instanceof BigDecimal decimal ? decimal.scale() : 0;
        }
        if (!(value instanceof Call call)) {
            boolean stored = value instanceof Symbol symbol
                    && Lineage.origin(input, symbol).isPresent();
            return stored ? value.type().scale() : Double.POSITIVE_INFINITY;
        }
        DoubleStream operands = call.arguments().stream()
                .filter(argument -> !call.is(Operation.CASE) || argument.type().kind() != TypeKind.BOOLEAN)
                .mapToDouble(argument -> largestScale(argument, input));
        return switch (call.operation()) {
            case CAST, DIVIDE -> call.type().scale();
            case MULTIPLY -> operands.sum();
            case ADD, SUBTRACT, NEGATE, CASE, COALESCE, CONVERT ->
                operands.max().orElseThrow();
            default -> Double.POSITIVE_INFINITY;
        };
    }

    /** Adding a zero gives the product the scale that each quotient would have had. */
    private static Scalar scaled(Symbol sum, BigDecimal factor, SqlType type) {
        SqlType productType = SqlType.numeric(
                sum.type().precision() + factor.precision(), sum.type().scale() + factor.scale());
        Scalar product = new Call(Operation.MULTIPLY, List.of(sum, decimal(factor)), productType);
        return new Call(Operation.ADD, List.of(product, decimal(BigDecimal.valueOf(0, type.scale()))), type);
    }

    private static Literal decimal(BigDecimal value) {
        return new Literal(value, SqlType.numeric(value.precision(), value.scale()));
    }
}
