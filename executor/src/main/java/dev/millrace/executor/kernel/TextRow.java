package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import java.math.BigDecimal;

/** The arguments of a text function in one row. */
final class TextRow {
    /** Thrown for a row that a function leaves to H2's evaluator, and with it the batch. */
    static final class Declined extends RuntimeException {
        private static final long serialVersionUID = 1;

        Declined() {
            super(null, null, false, false);
        }
    }

    private final Vector[] arguments;
    private int row;

    TextRow(Vector[] arguments) {
        this.arguments = arguments;
    }

    /** Whether no argument is NULL there. */
    boolean moveTo(int position) {
        row = position;
        for (Vector argument : arguments) {
            if (argument.isNull(position)) {
                return false;
            }
        }
        return true;
    }

    int arity() {
        return arguments.length;
    }

    boolean isNull(int argument) {
        return arguments[argument].isNull(row);
    }

    /** A string, or a number as H2 prints it. */
    String text(int argument) {
        Object value = arguments[argument].get(row);
        if (value instanceof String string) {
            return string;
        }
        // H2 prints a long decimal with an exponent.
        if (value instanceof BigDecimal decimal && arguments[argument] instanceof LongVector) {
            return decimal.toPlainString();
        }
        if (value instanceof Long integer) {
            return integer.toString();
        }
        throw new Declined();
    }

    int integer(int argument) {
        if (arguments[argument] instanceof LongVector integers
                && integers.values()[row] == (int) integers.values()[row]) {
            return (int) integers.values()[row];
        }
        throw new Declined();
    }
}
