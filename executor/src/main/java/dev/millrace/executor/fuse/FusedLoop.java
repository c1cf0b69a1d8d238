package dev.millrace.executor.fuse;

import dev.millrace.executor.kernel.LongRanges;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchColumn;
import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one way to generated code: a single pass over a batch that does the work of several kernels. A caller starts
 * it anew for each batch, says what is to be done, and runs it. Any loop may decline, and has then changed nothing, so
 * the caller always has kernels for the same work. An instance belongs to one thread.
 */
public interface FusedLoop {
    /** From {@link #select}, when kernels have to do the work. */
    int DECLINED = -1;

    /** A column, a constant or exact arithmetic on those, in the form that a loop takes. */
    interface Operand {
        /** Null if this batch has a NULL in it, may overflow, or is not packed. */
        @Nullable
        BoundedValues of(Batch batch);
    }

    /** Gives the operands for expressions over a layout. A loop computes their common subexpressions once. */
    static Function<Scalar, Operand> operands(List<Symbol> layout) {
        return new FormulaCompiler(layout)::compile;
    }

    /** Forgets the last batch; false if one of so many rows is too small for a loop. */
    boolean start(int count);

    /** Adds a test that two numbers compare in this way. As for the other tests, false if it was not added. */
    boolean requireComparison(BoundedValues left, Operation comparison, BoundedValues right);

    /** Adds a test that the value is in one of the ranges, unless its bounds show that it always is. */
    boolean requireInRanges(BoundedValues values, LongRanges ranges);

    /** Adds a test that the table has at least this number at the position of the value, which must be inside it. */
    void requireEntry(BoundedValues positions, byte[] table, int least);

    /**
     * Adds a test that the value's bit is set.
     *
     * @param origin the value of the first bit
     * @param end the position after the last value's; that bit exists, and is clear
     */
    void requireBit(BoundedValues values, long[] bitmap, long origin, long end);

    /** How many tests have been added since the start. */
    int testCount();

    /**
     * Lists the rows that pass all tests, and returns their number or {@link #DECLINED}.
     *
     * @param share of the rows that are expected to pass
     */
    int select(int[] rows, double share);

    /**
     * Starts a loop that adds to totals.
     *
     * @param groups for each row, the position of its total; null if it is the first for all
     */
    boolean startTotals(int count, int @Nullable [] groups);

    /** Has each row add its value to its total; false if the loop has become too long to run. */
    boolean sumInto(long[] totals, BoundedValues values);

    /** Has each row add one to its total. */
    void countInto(long[] totals);

    /** Adds to the totals; false if it declines. */
    boolean runTotals();

    /**
     * The operand as a column that is not computed until it is read, so that a later loop can do that in passing. Null
     * unless it is arithmetic that cannot fail in this batch. No start is needed.
     *
     * @param kernels compute the same values
     */
    @Nullable
    BatchColumn defer(Operand operand, Batch batch, Function<Batch, Vector> kernels, VectorBuffer buffer);

    /**
     * Writes each row's entry, less one, in a table that the batch's columns index together. False if it declines, or if
     * some row has the entry 0 or lies outside the table. No start is needed.
     */
    boolean lookUp(Batch keys, KeyGrid grid, int[] found, int[] scratch);

    /**
     * A table with one dimension for each key column, of which the first is the most significant.
     *
     * @param encodings for each column, that of its lowest and highest value
     * @param radixes for each column, the size of its dimension
     */
    @SuppressWarnings("ArrayRecordComponent") // A view of its owner's arrays, which is never compared.
    record KeyGrid(@Nullable Object[] encodings, long[] lows, long[] highs, long[] radixes, int[] entries) {}
}
