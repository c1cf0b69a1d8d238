package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.TypeKind;
import java.util.List;

/** Guesses the share of rows that pass a condition, from distinct counts, histograms and fixed defaults. */
final class Selectivity {
    /** The share below which a sample holds too few matches to trust. */
    static final double RARE = 0.0005;

    private static final double RANGE = 1.0 / 3;
    private static final double PATTERN = 0.15;
    private static final double UNKNOWN = 0.25;

    private final Estimator estimator;

    Selectivity(Estimator estimator) {
        this.estimator = estimator;
    }

    double of(Scalar condition) {
        if (!(condition instanceof Call call)) {
            return condition instanceof Literal ? (condition.equals(Literal.TRUE) ? 1 : 0) : 0.5;
        }
        return switch (call.operation()) {
            case AND -> call.arguments().stream().mapToDouble(this::of).reduce(1, (first, second) -> first * second);
            case OR ->
                call.arguments().stream()
                        .mapToDouble(this::of)
                        .reduce(0, (first, second) -> first + second - first * second);
            case NOT -> 1 - of(call.argument(0));
            case EQUAL -> equality(call);
            case NOT_DISTINCT ->
                call.argument(0) instanceof Call test && call.argument(1).equals(Literal.TRUE)
                        ? of(test)
                        : equality(call);
            case NOT_EQUAL -> Math.max(0.5, 1 - equality(call));
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> range(call);
            case IN ->
                Math.min(
                        0.9,
                        (call.arguments().size() - 1)
                                / estimator.column(call.argument(0)).domain());
            case IS_NULL -> Math.max(0.05, estimator.column(call.argument(0)).nullShare());
            case LIKE -> PATTERN;
            default -> UNKNOWN;
        };
    }

    private double equality(Call call) {
        return 1
                / Math.max(
                        estimator.column(call.argument(0)).domain(),
                        estimator.column(call.argument(1)).domain());
    }

    private double range(Call call) {
        if (!call.comparesDirectly() || call.argument(0).type().kind() == TypeKind.OPAQUE) {
            return RANGE;
        }
        return histogram(call.argument(0))
                .share(
                        call.operation(),
                        histogram(call.argument(1)),
                        call.argument(0).type().kind())
                .orElse(RANGE);
    }

    private Histogram histogram(Scalar value) {
        if (value instanceof Literal literal && literal.value() != null) {
            return new Histogram(List.of(literal.value()));
        }
        return estimator.column(value).histogram().get();
    }
}
