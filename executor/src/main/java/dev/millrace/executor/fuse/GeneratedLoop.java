package dev.millrace.executor.fuse;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.kernel.LongRanges;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchColumn;
import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Operation;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns what a {@link FusedLoop} is asked for into steps. A test is a value that is negative in the rows that fail it. */
final class GeneratedLoop implements FusedLoop {
    private static final int NONE = LoopBuilder.NONE;

    private final LoopBuilder loop;
    private int count;
    private int tests;
    private int anyFailure;
    private int group;

    GeneratedLoop(LoopBuilder loop) {
        this.loop = loop;
    }

    @Override
    public boolean start(int count) {
        this.count = count;
        tests = 0;
        return loop.start(count);
    }

    @Override
    public boolean requireComparison(BoundedValues left, Operation comparison, BoundedValues right) {
        if (!(left.encoding() instanceof LongCodec leftCodec && right.encoding() instanceof LongCodec rightCodec)
                || leftCodec.scale() != rightCodec.scale()
                || left.magnitude() + right.magnitude() >= LongCodec.SAFE_MAGNITUDE) {
            return false;
        }
        int first = loop.value(left);
        int second = loop.value(right);
        return require(
                switch (comparison) {
                    case GREATER_OR_EQUAL -> loop.subtract(first, second);
                    case LESS -> loop.not(loop.subtract(first, second));
                    case LESS_OR_EQUAL -> loop.subtract(second, first);
                    case GREATER -> loop.not(loop.subtract(second, first));
                    default -> {
                        int differs = loop.or(loop.subtract(first, second), loop.subtract(second, first));
                        yield comparison == Operation.EQUAL ? differs : loop.not(differs);
                    }
                });
    }

    @Override
    public boolean requireInRanges(BoundedValues values, LongRanges ranges) {
        return ranges.covers(values.min(), values.max()) || require(outside(values, ranges));
    }

    @Override
    public void requireEntry(BoundedValues positions, byte[] table, int least) {
        require(loop.subtract(loop.lookUp(table, loop.value(positions)), loop.constant(least)));
    }

    @Override
    public void requireBit(BoundedValues values, long[] bitmap, long origin, long end) {
        int offset = loop.valueFrom(values, origin);
        if (values.min() >= origin && values.max() - origin >= 0 && values.max() - origin < end) {
            require(loop.not(loop.bit(bitmap, offset)));
        } else {
            int beyond = beyond(offset, end);
            require(loop.or(beyond, loop.not(loop.bit(bitmap, loop.and(offset, loop.not(beyond))))));
        }
    }

    @Override
    public int testCount() {
        return tests;
    }

    @Override
    public int select(int[] rows, double share) {
        if (tests == 0) {
            return LongLoops.selectAll(count, rows);
        }
        loop.selectNegative(rows, loop.not(anyFailure), share);
        int selected = loop.run(count);
        return selected == NONE ? DECLINED : selected;
    }

    @Override
    public boolean startTotals(int count, int @Nullable [] groups) {
        boolean started = start(count);
        group = started && groups != null ? loop.listed(groups) : NONE;
        return started;
    }

    @Override
    public boolean sumInto(long[] totals, BoundedValues values) {
        loop.accumulate(totals, group, loop.value(values));
        return !loop.isTooLong();
    }

    @Override
    public void countInto(long[] totals) {
        loop.accumulate(totals, group, loop.constant(1));
    }

    @Override
    public boolean runTotals() {
        return loop.run(count) != NONE;
    }

    @Override
    public @Nullable BatchColumn defer(
            Operand operand, Batch batch, Function<Batch, Vector> kernels, VectorBuffer buffer) {
        if (!start(batch.size()) || !(operand.of(batch) instanceof Formula.Arithmetic formula)) {
            return null;
        }
        return new BatchColumn(formula, () -> {
            long[] values = buffer.longs(batch.size());
            start(batch.size());
            loop.write(values, loop.value(formula));
            return loop.run(count) == NONE
                    ? kernels.apply(batch)
                    : new LongVector(formula.encoding(), values, null, null, formula.min(), formula.max());
        });
    }

    @Override
    public boolean lookUp(Batch keys, KeyGrid grid, int[] found, int[] scratch) {
        if (!start(keys.size())) {
            return false;
        }
        int slot = NONE;
        for (int column = 0; column < grid.lows().length; column++) {
            BoundedValues key = keys.column(column).bounded();
            long low = grid.lows()[column];
            long high = grid.highs()[column];
            if (key == null || key.encoding() != grid.encodings()[column] || key.min() < low || key.max() > high) {
                return false;
            }
            int digit = loop.valueFrom(key, low);
            slot = column == 0 ? digit : loop.add(loop.multiply(slot, loop.constant(grid.radixes()[column])), digit);
        }
        int entry = loop.subtract(loop.lookUp(grid.entries(), slot), loop.constant(1));
        loop.write(found, entry);
        loop.selectNegative(scratch, entry, 0);
        return loop.run(count) == 0;
    }

    private boolean require(int failure) {
        if (failure != NONE) {
            anyFailure = tests++ == 0 ? failure : loop.or(anyFailure, failure);
        }
        return failure != NONE;
    }

    private int outside(BoundedValues values, LongRanges ranges) {
        if (!ranges.overlaps(values.min(), values.max()) || values.max() - values.min() < 0) {
            return NONE;
        }
        if (ranges.size() == 1) {
            return outside(values, ranges.low(0), ranges.high(0));
        }
        if (ranges.isAllButOneRange() && ranges.high(0) < values.max() && ranges.low(1) > values.min()) {
            return loop.not(outside(values, ranges.high(0) + 1, ranges.low(1) - 1));
        }
        byte[] table = ranges.table();
        if (table == null || values.magnitude() >= LongCodec.SAFE_MAGNITUDE) {
            return NONE;
        }
        int offset = loop.valueFrom(values, ranges.low(0));
        int beyond = beyond(offset, table.length - 1L);
        int allowed = loop.lookUp(table, loop.and(offset, loop.not(beyond)));
        return loop.or(beyond, loop.subtract(allowed, loop.constant(1)));
    }

    /** The range must overlap the bounds of the values. */
    private int outside(BoundedValues values, long low, long high) {
        long first = Math.max(low, values.min());
        int offset = loop.valueFrom(values, first);
        return loop.or(offset, loop.subtract(loop.constant(Math.min(high, values.max()) - first), offset));
    }

    /** -1 where the offset is negative or above the last one, else 0. */
    private int beyond(int offset, long last) {
        return loop.sign(loop.or(offset, loop.subtract(loop.constant(last), offset)));
    }
}
