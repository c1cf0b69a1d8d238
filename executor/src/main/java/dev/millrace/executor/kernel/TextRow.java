package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The arguments of a text function in one row. */
final class TextRow {
    /** Those of constants serve all batches. */
    private final TextCursor[] texts;

    private final boolean[] constant;
    private Vector[] arguments = {};
    private int row;

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the prefetch.
    private int touched;

    TextRow(CallSite site) {
        texts = new TextCursor[site.arity()];
        constant = new boolean[site.arity()];
        for (int argument = 0; argument < texts.length; argument++) {
            if (site.constant(argument) instanceof String text) {
                texts[argument] = new TextCursor(text);
                constant[argument] = true;
            }
        }
    }

    /** Starts on a batch, and returns the rows in which an argument is NULL; null if there are none. */
    boolean @Nullable [] read(Vector[] vectors, int count, VectorBuffer buffer) {
        arguments = vectors;
        boolean[] nulls = buffer.nulls(count);
        Arrays.fill(nulls, 0, count, false);
        boolean anyNull = false;
        for (int argument = 0; argument < texts.length; argument++) {
            Vector vector = vectors[argument];
            if (!constant[argument]) {
                texts[argument] = new TextCursor(vector, count);
                touched += TextCursor.prefetch(vector, count);
                anyNull |= Nulls.addTo(nulls, vector, count);
            }
        }
        return anyNull ? nulls : null;
    }

    void moveTo(int position) {
        row = position;
    }

    int arity() {
        return arguments.length;
    }

    boolean isNull(int argument) {
        return !constant[argument] && arguments[argument].isNull(row);
    }

    TextCursor text(int argument) {
        return texts[argument].at(row);
    }

    int integer(int argument) {
        if (arguments[argument] instanceof LongVector integers
                && integers.values()[row] == (int) integers.values()[row]) {
            return (int) integers.values()[row];
        }
        throw new Declined();
    }
}
