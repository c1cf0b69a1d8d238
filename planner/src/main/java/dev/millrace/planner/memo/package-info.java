/**
 * The Cascades search. A memo holds groups of equivalent expressions. Rules add alternatives to them, and tasks, run
 * from a stack, find each group's cheapest plan for each set of required properties, pruning by branch and bound.
 */
@NullMarked
package dev.millrace.planner.memo;

import org.jspecify.annotations.NullMarked;
