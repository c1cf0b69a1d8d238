package dev.millrace.executor.fuse;

import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.PackedRows;
import dev.millrace.executor.vector.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a loop over one batch, and runs it if its shape has a class. A caller describes the loop anew for each batch,
 * since arrays and their widths change between segments. Values are named by the ints that the methods return.
 */
final class LoopBuilder {
    /** In place of a value that cannot be described, and from {@link #run} when kernels have to do the work. */
    static final int NONE = -1;

    /** The JIT compiler runs out of registers well before this, and gives up on huge methods. */
    private static final int MAX_STEPS = 256;

    /** Below this share of rows, mispredicting a branch for each costs less than avoiding the branch for all. */
    private static final double PREDICTABLE_SHARE = 0.06;

    private final LoopCache cache;
    private int[] code = {};
    private int steps;
    private Object[] arrays = {};
    private int arrayCount;
    private long[] constants = {};
    private int constantCount;

    /** The formulas and selections that have been described, so that each is worked out once per row. */
    private final List<Object> described = new ArrayList<>();

    private int[] describedAs = {};
    private LoopCache.@Nullable Entry last;

    LoopBuilder(LoopCache cache) {
        this.cache = cache;
    }

    /** Begins a description; false if the batch is too small for one. */
    boolean start(int count) {
        steps = 0;
        arrayCount = 0;
        constantCount = 0;
        described.clear();
        return cache.isWorthDescribing(count);
    }

    /** Returns how many rows the loop has selected, or {@link #NONE} without running anything. */
    int run(int count) {
        if (isTooLong()) {
            return NONE;
        }
        if (last == null || !last.shape.isOf(code, steps)) {
            last = cache.entry(new Shape(code, steps));
        }
        Loop loop = last.loopFor(count);
        return loop == null ? NONE : loop.run(arrays, constants, count);
    }

    /** Whether it can never run, so that describing more would be wasted. */
    boolean isTooLong() {
        return steps > MAX_STEPS;
    }

    int value(BoundedValues formula) {
        int known = find(formula);
        if (known != NONE) {
            return known;
        }
        if (formula instanceof PackedRows read) {
            return remember(formula, add(distance(read), constant(read.data().base())));
        }
        if (formula instanceof Formula.Arithmetic arithmetic) {
            Step step = switch (arithmetic.operation()) {
                case ADD -> Step.ADD;
                case SUBTRACT -> Step.SUBTRACT;
                default -> Step.MULTIPLY;
            };
            return remember(formula, step(step, value(arithmetic.left()), value(arithmetic.right()), 0));
        }
        return constant(formula.min());
    }

    /** The formula's value less an origin. For a column this takes no longer than the value itself. */
    int valueFrom(BoundedValues formula, long origin) {
        return formula instanceof PackedRows read
                ? add(distance(read), constant(read.data().base() - origin))
                : subtract(value(formula), constant(origin));
    }

    int constant(long value) {
        if (constantCount == constants.length) {
            constants = Arrays.copyOf(constants, 2 * constantCount + 8);
        }
        constants[constantCount] = value;
        return step(Step.CONSTANT, constantCount++, 0, 0);
    }

    /** The element of an array of unsigned bytes, chars, ints or longs, at the index that a value gives. */
    int lookUp(Object table, int position) {
        return read(table, step(Step.INDEX, position, 0, 0));
    }

    int add(int left, int right) {
        return step(Step.ADD, left, right, 0);
    }

    int subtract(int left, int right) {
        return step(Step.SUBTRACT, left, right, 0);
    }

    int multiply(int left, int right) {
        return step(Step.MULTIPLY, left, right, 0);
    }

    int and(int left, int right) {
        return step(Step.AND, left, right, 0);
    }

    int or(int left, int right) {
        return step(Step.OR, left, right, 0);
    }

    int not(int value) {
        int at = value * Shape.INTS_PER_STEP;
        return code[at] == Step.NOT.number() ? code[at + 1] : step(Step.NOT, value, 0, 0);
    }

    /** -1 if the value is negative, else 0. */
    int sign(int value) {
        return step(Step.SIGN, value, 0, 0);
    }

    /** A value that is negative where the bitmap has the bit at a position set. */
    int bit(long[] bitmap, int position) {
        return step(Step.SHIFT_LEFT, lookUp(bitmap, step(Step.WORD, position, 0, 0)), not(position), 0);
    }

    /** An index for {@link #accumulate}: the element of the array at the row's position. */
    int listed(int[] indexes) {
        return step(Step.LISTED, array(indexes), 0, 0);
    }

    void write(int[] output, int value) {
        step(Step.WRITE_INT, array(output), value, 0);
    }

    void write(long[] output, int value) {
        step(Step.WRITE_LONG, array(output), value, 0);
    }

    /** Adds each row's value to an element of the array: that at an index, or the first if that is {@link #NONE}. */
    void accumulate(long[] totals, int index, int value) {
        if (index == NONE) {
            step(Step.TOTAL, array(totals), value, 0);
        } else {
            step(Step.ACCUMULATE, array(totals), index, value);
        }
    }

    /**
     * Lists the rows in which the value is negative. A loop can do this once.
     *
     * @param share of the rows that are expected to be listed
     */
    void selectNegative(int[] rows, int value, double share) {
        step(share < PREDICTABLE_SHARE ? Step.SELECT_FEW : Step.SELECT, array(rows), value, 0);
    }

    private int distance(PackedRows read) {
        Selection selection = read.rows();
        int index = find(selection);
        if (index == NONE) {
            int[] rows = selection.rows();
            index = remember(
                    selection, rows == null ? step(Step.ADJACENT, constant(selection.offset()), 0, 0) : listed(rows));
        }
        return read(read.data().array(), index);
    }

    private int read(Object array, int index) {
        Step step = array instanceof byte[]
                ? Step.READ_BYTE
                : array instanceof char[] ? Step.READ_CHAR : array instanceof int[] ? Step.READ_INT : Step.READ_LONG;
        return step(step, array(array), index, 0);
    }

    private int array(Object array) {
        if (arrayCount == arrays.length) {
            arrays = Arrays.copyOf(arrays, 2 * arrayCount + 8);
        }
        arrays[arrayCount] = array;
        return arrayCount++;
    }

    private int step(Step step, int first, int second, int third) {
        int at = steps * Shape.INTS_PER_STEP;
        if (at == code.length) {
            code = Arrays.copyOf(code, 2 * at + 16 * Shape.INTS_PER_STEP);
        }
        code[at] = step.number();
        code[at + 1] = first;
        code[at + 2] = second;
        code[at + 3] = third;
        return steps++;
    }

    /** By identity: comparing formulas would take as long as describing them. */
    private int find(Object wanted) {
        for (int index = 0; index < described.size(); index++) {
            if (described.get(index) == wanted) {
                return describedAs[index];
            }
        }
        return NONE;
    }

    private int remember(Object source, int value) {
        if (described.size() == describedAs.length) {
            describedAs = Arrays.copyOf(describedAs, 2 * describedAs.length + 8);
        }
        describedAs[described.size()] = value;
        described.add(source);
        return value;
    }
}
