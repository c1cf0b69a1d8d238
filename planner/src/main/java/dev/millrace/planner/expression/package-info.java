/** Typed, immutable scalar expressions, and the contract by which H2 types and evaluates them. */
@NullMarked
package dev.millrace.planner.expression;

import org.jspecify.annotations.NullMarked;
