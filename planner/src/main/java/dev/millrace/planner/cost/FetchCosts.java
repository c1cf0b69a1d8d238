package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.WindowFunction;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.property.RowBounds;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;

/** The nanoseconds for fetching columns by row key, and for having them in the column store instead. */
public final class FetchCosts {
    /** Between a descent in memory and a page that has to be read from the file. */
    private static final double FETCHED_ROW = 5000;

    /** Loading a value. Those of the wide ones include a charge for the room that they take from other columns. */
    private static final double NARROW_VALUE = 15;

    private static final double WIDE_VALUE = 60;
    private static final double OBJECT_VALUE = 150;
    private static final double LARGE_OBJECT = 1000;

    private static final Set<Operation> UPPER_BOUNDS = Set.of(Operation.LESS, Operation.LESS_OR_EQUAL, Operation.EQUAL);
    private static final Set<WindowFunction> RANKS =
            Set.of(WindowFunction.ROW_NUMBER, WindowFunction.RANK, WindowFunction.DENSE_RANK);

    /** The rows of a page whose size a template leaves open. */
    private static final double USUAL_PAGE = 50;

    private FetchCosts() {}

    /** About the most rows that a limit, or a test of their rank, leaves of the plan's; nothing if there is neither. */
    public static OptionalDouble rowsLeft(Plan plan, Estimator estimator) {
        long bound = RowBounds.atMost(plan);
        if (bound != LimitNode.ALL) {
            return OptionalDouble.of(bound > LimitNode.LARGEST_REAL ? USUAL_PAGE : (double) bound);
        }
        if (!(plan instanceof FilterNode filter)) {
            return OptionalDouble.empty();
        }
        return Plans.find(filter, WindowNode.class).stream()
                .flatMapToDouble(window -> filter.conjuncts().stream()
                        .flatMapToDouble(conjunct -> ranksKept(Slot.withExamples(conjunct), window).stream())
                        .map(ranks -> ranks * estimator.distinctValues(window.partition(), estimator.rows(window))))
                .min();
    }

    public static double fetching(double rows) {
        return rows * FETCHED_ROW;
    }

    /** What one query is charged for these columns of a whole table, beyond the row key that could stand in for them. */
    public static double storing(double tableRows, List<SqlType> columns) {
        return EngineCosts.LOAD_SHARE
                * tableRows
                * (columns.stream().mapToDouble(FetchCosts::value).sum() - NARROW_VALUE);
    }

    private static OptionalDouble ranksKept(Scalar condition, WindowNode window) {
        if (condition instanceof Call test
                && UPPER_BOUNDS.contains(test.operation())
                && test.argument(1) instanceof Literal literal
                && literal.value() instanceof Long rank
                && window.calls().stream()
                        .anyMatch(call -> call.output().equals(test.argument(0)) && RANKS.contains(call.function()))) {
            return OptionalDouble.of(test.is(Operation.EQUAL) ? 1 : rank.doubleValue());
        }
        return OptionalDouble.empty();
    }

    private static double value(SqlType type) {
        if (type.kind() == TypeKind.OPAQUE) {
            return type.isLargeObject() ? LARGE_OBJECT : OBJECT_VALUE;
        }
        return type.kind().isString() ? WIDE_VALUE : NARROW_VALUE;
    }
}
