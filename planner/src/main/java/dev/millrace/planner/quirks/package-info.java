/**
 * Refuses valid queries that H2 answers wrongly, or rejects, depending on its plan, on the order of rows or on how it
 * prints an expression. The engine cannot predict that, so only H2 can give its answer. FuzzRegressionTest and
 * QuirksTest have an example of each.
 */
@NullMarked
package dev.millrace.planner.quirks;

import org.jspecify.annotations.NullMarked;
