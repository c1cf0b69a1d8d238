/** Compiles a physical plan into pipelines, cut at the operators that need all their input, and runs each on all threads. */
@NullMarked
package dev.millrace.executor.pipeline;

import org.jspecify.annotations.NullMarked;
