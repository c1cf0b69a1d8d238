package dev.millrace.executor.evaluate;

import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.Vector;

/** Computes an expression for all rows of a batch. The result is valid until the next call. */
public interface Evaluator {
    Vector evaluate(Batch batch);
}
