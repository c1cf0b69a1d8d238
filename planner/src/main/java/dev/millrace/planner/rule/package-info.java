/** The local rules that {@link dev.millrace.planner.rewrite.IterativeRewriter} applies, one to a class. */
@NullMarked
package dev.millrace.planner.rule;

import org.jspecify.annotations.NullMarked;
