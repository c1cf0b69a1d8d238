package dev.millrace.executor.spill;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.Operator;
import dev.millrace.executor.operator.Source;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** One bit for each row of a numbered spool. */
public final class RowFlags {
    private final Spool rows;
    private final Symbol rowNumber;
    private final ExecutionContext context;
    private final long[] words;

    /** All rows start without the flag. */
    public RowFlags(Spool rows, Symbol rowNumber, ExecutionContext context) {
        this.rows = rows;
        this.rowNumber = rowNumber;
        this.context = context;
        this.words = context.memory().longs(Reservation.grownCapacity(0, rows.size() / Long.SIZE + 1));
    }

    /** Flags the rows whose numbers a column lists. */
    public void set(Spool list, Symbol column) {
        list.source(List.of(column), context.memory())
                .readAll(
                        batch -> {
                            context.token().check();
                            long[] numbers = ((LongVector) batch.vector(0)).values();
                            for (int row = 0; row < batch.size(); row++) {
                                words[(int) (numbers[row] / Long.SIZE)] |= 1L << numbers[row];
                            }
                            return true;
                        },
                        context.memory());
    }

    /** All rows in order, with the flag as the column that the marker names. */
    public Source source(List<Symbol> columns, Symbol marker) {
        List<Symbol> read = Lists.union(List.of(rowNumber), Lists.filter(columns, column -> !column.equals(marker)));
        int[] positions = ExecutionContext.positions(columns, Lists.append(read, marker));
        Source source = rows.source(read, context.memory());
        return new Source() {
            @Override
            public int morsels() {
                return source.morsels();
            }

            @Override
            public IntPredicate reader(Operator output, Reservation scratch) {
                return source.reader(
                        batch -> output.push(batch.beside(flagsOf(batch)).project(positions)), scratch);
            }
        };
    }

    private Batch flagsOf(Batch batch) {
        long[] numbers = ((LongVector) batch.vector(0)).values();
        long[] flags = new long[batch.size()];
        Arrays.setAll(flags, row -> (words[(int) (numbers[row] / Long.SIZE)] >>> numbers[row]) & 1);
        return Batch.of(flags.length, LongVector.booleans(flags, null));
    }
}
