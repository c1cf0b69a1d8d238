package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Symbol;
import java.util.List;

/**
 * What H2 spends on one execution of a plan, in nanoseconds.
 *
 * @param beforeFirstRow the part that a row limit cannot save
 * @param order the columns by which the rows happen to be sorted, in either direction
 */
record H2Work(double beforeFirstRow, double streaming, double rows, List<Symbol> order) {
    double total() {
        return beforeFirstRow + streaming;
    }

    /** The work when no row comes out before all have been read. */
    H2Work blocking(double extra, double resultRows) {
        return new H2Work(total() + extra, 0, resultRows, List.of());
    }

    H2Work plusPerRow(double nanos) {
        return new H2Work(beforeFirstRow, streaming + rows * nanos, rows, order);
    }

    /** The work when so many rows have to be read before the first comes out. */
    H2Work readingAhead(double count) {
        double ahead = streaming * Math.min(1, count / rows);
        return new H2Work(beforeFirstRow + ahead, streaming - ahead, rows, order);
    }

    H2Work limitedTo(double count) {
        return rows <= count ? this : new H2Work(beforeFirstRow, streaming * count / rows, count, order);
    }
}
