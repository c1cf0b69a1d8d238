package dev.millrace.executor.pipeline;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.evaluate.EvaluationContext;
import dev.millrace.executor.hash.JoinTable;
import dev.millrace.executor.hash.KeyFilter;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/** The values of a dynamic filter, in the form in which scans test them. */
sealed interface PublishedKeys {
    /** The test of a batch's column, for one thread. */
    Condition condition(int column, EvaluationContext own);

    /** Relative to a comparison of numbers. */
    double costPerRow();

    /** False if no key is in a segment with these bounds. */
    boolean mayMatch(LongCodec codec, long min, long max);

    /**
     * Whole numbers, times and UUIDs.
     *
     * @param values the first {@code count} are the keys, for an index to look up; null if they are not at hand as longs
     */
    record Numbers(KeyFilter filter, @Nullable LongVector values, int count) implements PublishedKeys {
        @Override
        public Condition condition(int column, EvaluationContext own) {
            return new KeyCondition(filter, column, own.newBuffer());
        }

        @Override
        public double costPerRow() {
            return 1.5;
        }

        @Override
        public boolean mayMatch(LongCodec codec, long min, long max) {
            return codec.scale() > 0 || filter.overlaps(min, max);
        }
    }

    /** Values of any type, which are equal as they are in a join. A dictionary's entries are looked up once each. */
    record Hashed(JoinTable table, int count) implements PublishedKeys {
        @Override
        public Condition condition(int column, EvaluationContext own) {
            JoinTable.Prober prober = table.newProber(own.memory());
            VectorBuffer ids = own.newBuffer();
            return (batch, rows) ->
                    prober.find(new Vector[] {batch.vector(column)}, batch.size(), rows, ids.codes(batch.size()));
        }

        @Override
        public double costPerRow() {
            return 12;
        }

        @Override
        public boolean mayMatch(LongCodec codec, long min, long max) {
            return count > 0;
        }
    }
}
