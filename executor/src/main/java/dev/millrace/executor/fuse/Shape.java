package dev.millrace.executor.fuse;

import java.util.Arrays;
import java.util.List;

/** The steps of a loop, without its arrays and constants. Loops of one shape share a class. */
final class Shape {
    /** A step's number in {@link Step}, and its three operands. */
    static final int INTS_PER_STEP = 4;

    private static final List<Step> STEPS = List.of(Step.values());

    private final int[] code;

    Shape(int[] code, int steps) {
        this.code = Arrays.copyOf(code, steps * INTS_PER_STEP);
    }

    int size() {
        return code.length / INTS_PER_STEP;
    }

    Step step(int number) {
        return STEPS.get(code[number * INTS_PER_STEP]);
    }

    /** The first, second or third operand of a step, for a position of 0, 1 or 2. */
    int operand(int number, int position) {
        return code[number * INTS_PER_STEP + 1 + position];
    }

    boolean isOf(int[] other, int steps) {
        return Arrays.equals(code, 0, code.length, other, 0, steps * INTS_PER_STEP);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Shape shape && Arrays.equals(code, shape.code);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(code);
    }
}
