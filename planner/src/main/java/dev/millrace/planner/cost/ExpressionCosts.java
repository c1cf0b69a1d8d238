package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.Tier;
import java.util.List;
import java.util.Set;

/** The time that the engine takes for expressions, by the {@link Tier} of each call and by how often its arguments repeat. */
final class ExpressionCosts {
    /** Finding a row's arguments among those that H2 has been asked about. */
    private static final double LOOK_UP = 5;
    /** The engine stops remembering results beyond about so many. */
    private static final double REMEMBERED_VALUES = 100_000;
    /** Counting distinct values may take a sample, which less work than this is not worth. */
    private static final double WORTH_COUNTING = 1_000_000;

    private ExpressionCosts() {}

    static double of(List<? extends Scalar> expressions, double rows, Estimator estimator) {
        double total = 0;
        for (Scalar expression : expressions) {
            total += expression instanceof Call call ? of(call, rows, estimator) : 0;
        }
        return total;
    }

    /** An expression over one column with a dictionary is computed as a whole for each entry. */
    private static double of(Call call, double rows, Estimator estimator) {
        double everyRow = perRow(call, rows, estimator);
        Set<Symbol> columns = everyRow < WORTH_COUNTING ? Set.of() : Scalars.symbols(call);
        if (columns.size() != 1 || !columns.iterator().next().type().mayHaveDictionary()) {
            return everyRow;
        }
        double entries = estimator.distinctValues(columns, rows);
        return entries > rows / 2
                ? everyRow
                : Math.min(everyRow, rows * nanos(Tier.INLINE) + entries * perRow(call, 1, estimator));
    }

    /** For one value, on two cores. */
    private static double nanos(Tier tier) {
        return switch (tier) {
            case INLINE -> 0.5;
            case KERNEL -> 2.5;
            case TEXT -> 8;
            case OBJECTS -> 60;
            case H2 -> 100;
        };
    }

    private static double perRow(Call call, double rows, Estimator estimator) {
        Tier tier = estimator.statistics().tier(call);
        double own = rows * nanos(tier);
        if (tier == Tier.H2 && own >= WORTH_COUNTING) {
            double values = estimator.distinctValues(call.arguments(), rows);
            own = values > REMEMBERED_VALUES ? own : Math.min(own, rows * LOOK_UP + values * nanos(tier));
        }
        return own + of(call.arguments(), rows, estimator);
    }
}
