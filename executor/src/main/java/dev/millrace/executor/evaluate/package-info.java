/**
 * Evaluates scalar expressions over batches, in two tiers: a kernel where one applies to the batch at hand, and H2's
 * own evaluator for everything else. Evaluators keep buffers, so each thread compiles its own.
 */
@NullMarked
package dev.millrace.executor.evaluate;

import org.jspecify.annotations.NullMarked;
