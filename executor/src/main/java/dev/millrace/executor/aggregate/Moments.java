package dev.millrace.executor.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.plan.AggregateFunction;
import org.jspecify.annotations.Nullable;

/**
 * The floating point sums behind variances, regressions, and SUM and AVG of REAL. They are formed in row order, and squares
 * by Welford's method as in H2, so that the last digits agree for rows in the same order.
 */
final class Moments {
    private final long[] counts;
    private final Series ys;
    private final Series xs;
    private final double[] products;

    /** One variable's state for each group. */
    private static final class Series {
        private final double[] sums;
        private final double[] means;
        /** Of the distances from the mean. */
        private final double[] squares;

        Series(int groupCount, Reservation memory) {
            memory.reserve(3L * Double.BYTES * groupCount);
            sums = new double[groupCount];
            means = new double[groupCount];
            squares = new double[groupCount];
        }

        void add(int group, double value, long count) {
            sums[group] += value;
            double distance = value - means[group];
            means[group] += distance / count;
            squares[group] += count == 1 ? 0 : distance * (value - means[group]);
        }
    }

    /** For a statistic of one variable, both logs are the same. Rows with a NULL in either are left out. */
    Moments(ValueLog first, ValueLog second, int groupCount, Reservation memory, CancelToken token) {
        boolean pairs = first != second;
        counts = memory.longs(groupCount);
        ys = new Series(groupCount, memory);
        xs = pairs ? new Series(groupCount, memory) : ys;
        memory.reserve((long) Double.BYTES * groupCount);
        products = new double[groupCount];
        Vector yValues = first.values();
        Vector xValues = second.values();
        for (int row = 0; row < first.size(); row++) {
            token.checkAt(row);
            if (!yValues.isNull(row) && !xValues.isNull(row)) {
                int group = first.groupOfRow()[row];
                double y = doubleAt(yValues, row);
                double x = doubleAt(xValues, row);
                ys.add(group, y, ++counts[group]);
                if (pairs) {
                    xs.add(group, x, counts[group]);
                }
                products[group] += y * x;
            }
        }
    }

    /** Null for a group without enough values, or without the spread that the function divides by. */
    @Nullable
    Double statistic(AggregateFunction function, int group) {
        long count = counts[group];
        double yy = ys.squares[group];
        double xx = xs.squares[group];
        double xy = products[group] - xs.sums[group] * ys.sums[group] / count;
        boolean defined = switch (function) {
            case VAR_SAMP, STDDEV_SAMP, COVAR_SAMP -> count > 1;
            case CORR -> xx != 0 && yy != 0;
            case REGR_SLOPE, REGR_INTERCEPT, REGR_R2 -> xx != 0;
            default -> count > 0;
        };
        if (!defined) {
            return null;
        }
        return switch (function) {
            case SUM -> ys.sums[group];
            case AVG -> ys.sums[group] / count;
            case VAR_POP -> yy / count;
            case VAR_SAMP -> yy / (count - 1);
            case STDDEV_POP -> Math.sqrt(yy / count);
            case STDDEV_SAMP -> Math.sqrt(yy / (count - 1));
            case COVAR_POP -> xy / count;
            case COVAR_SAMP -> xy / (count - 1);
            case CORR -> xy / Math.sqrt(yy * xx);
            case REGR_SLOPE -> xy / xx;
            case REGR_INTERCEPT -> ys.means[group] - xy / xx * xs.means[group];
            case REGR_R2 -> yy == 0 ? 1 : xy * xy / (yy * xx);
            case REGR_SXX -> xx;
            case REGR_SYY -> yy;
            case REGR_SXY -> xy;
            default -> throw new IllegalArgumentException(function + " is no statistic");
        };
    }

    private static double doubleAt(Vector values, int row) {
        return values instanceof LongVector doubles
                ? LongCodec.toDouble(doubles.values()[row])
                : (Double) requireNonNull(values.get(row));
    }
}
