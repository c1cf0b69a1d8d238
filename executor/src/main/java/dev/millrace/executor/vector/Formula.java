package dev.millrace.executor.vector;

import dev.millrace.planner.expression.Operation;

/** How to get each row's value of a batch from packed arrays, by arithmetic that is known not to overflow. */
public sealed interface Formula {
    /** A {@link LongCodec} or a {@link StringDictionary}. */
    Object encoding();

    long min();

    long max();

    /** A bound on the absolute values. */
    default double magnitude() {
        return Math.max(Math.abs((double) min()), Math.abs((double) max()));
    }

    /** A column, as some rows of an array. */
    record Read(Packed data, Selection rows) implements Formula {
        @Override
        public Object encoding() {
            return data.encoding();
        }

        @Override
        public long min() {
            return data.min();
        }

        @Override
        public long max() {
            return data.max();
        }
    }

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
    record Arithmetic(Operation operation, Formula left, Formula right, LongCodec encoding, long min, long max)
            implements Formula {}
}
