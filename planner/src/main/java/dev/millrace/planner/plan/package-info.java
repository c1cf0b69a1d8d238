/** Immutable plan trees. The same nodes serve from binding to execution; Cascades fills in the physical choices. */
@NullMarked
package dev.millrace.planner.plan;

import org.jspecify.annotations.NullMarked;
