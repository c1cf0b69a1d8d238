/** Tight loops over primitive vectors. Each is an exact shortcut for H2's own evaluator, which is also their oracle. */
@NullMarked
package dev.millrace.executor.kernel;

import org.jspecify.annotations.NullMarked;
