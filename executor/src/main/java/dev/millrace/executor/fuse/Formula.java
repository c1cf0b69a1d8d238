package dev.millrace.executor.fuse;

import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.planner.expression.Operation;

/** Values that a loop computes, by arithmetic that is known not to overflow. */
sealed interface Formula extends BoundedValues {
    /** One value for all rows. */
    record Constant(LongCodec encoding, long value) implements Formula {
        @Override
        public long min() {
            return value;
        }

        @Override
        public long max() {
            return value;
        }
    }

    /** The sum, difference or product of two encoded values. */
    record Arithmetic(
            Operation operation, BoundedValues left, BoundedValues right, LongCodec encoding, long min, long max)
            implements Formula {}
}
