/**
 * Rewrites that are always worth making, in two styles: whole-plan visitors that carry a context down
 * ({@link dev.millrace.planner.rewrite.SimplePlanRewriter}), and local rules driven to a fixed point
 * ({@link dev.millrace.planner.rewrite.IterativeRewriter}).
 */
@NullMarked
package dev.millrace.planner.rewrite;

import org.jspecify.annotations.NullMarked;
