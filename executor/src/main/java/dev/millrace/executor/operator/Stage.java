package dev.millrace.executor.operator;

import dev.millrace.executor.evaluate.EvaluationContext;

/** A streaming step of a pipeline. */
public interface Stage {
    /** The step's operator for one thread. It is called on the statement's thread, where H2's evaluator is prepared. */
    Operator create(Operator next, EvaluationContext own);
}
