/** The optimizer as a whole: the order of its passes, and the choice of route. */
@NullMarked
package dev.millrace.planner.optimize;

import org.jspecify.annotations.NullMarked;
