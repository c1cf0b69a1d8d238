/**
 * Plans that serve a query for other values too.
 *
 * <p>Each execution is bound anew, so all that follows from a value in H2's typing is in the bound plan. A {@code
 * ShapedQuery} splits that plan into a structure and its constants. The first query of a structure is planned with its
 * constants. Those that a later query changes become slots, whose values no rewriter can see, so the plan that is made
 * then is right for all values. Whether it is also good for them is up to its {@code Assumptions}.
 */
@NullMarked
package dev.millrace.planner.template;

import org.jspecify.annotations.NullMarked;
