/** Turns the syntax tree of a query into a plan that means what the query means in H2, or refuses with a reason. */
@NullMarked
package dev.millrace.planner.bind;

import org.jspecify.annotations.NullMarked;
