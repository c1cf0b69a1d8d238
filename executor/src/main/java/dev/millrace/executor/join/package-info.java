/** Joins: finding the build rows that may match a probe row, and making each kind of join's result from those pairs. */
@NullMarked
package dev.millrace.executor.join;

import org.jspecify.annotations.NullMarked;
