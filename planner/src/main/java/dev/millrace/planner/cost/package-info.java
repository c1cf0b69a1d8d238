/** Row estimates and the cost, in nanoseconds, of running a plan in the engine or in H2. They steer choices only. */
@NullMarked
package dev.millrace.planner.cost;

import org.jspecify.annotations.NullMarked;
