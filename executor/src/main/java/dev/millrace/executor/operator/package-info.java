/**
 * The parts of a pipeline: a source of morsels, streaming operators, and a sink.
 *
 * <p>Each thread works through a contiguous run of morsels into a state of its own, and the sink combines these runs
 * in the order of the source. Every result, its row order included, is thus the one that a single thread would get.
 */
@NullMarked
package dev.millrace.executor.operator;

import org.jspecify.annotations.NullMarked;
