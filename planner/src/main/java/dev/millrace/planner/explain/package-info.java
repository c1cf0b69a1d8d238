/** Prints plans for people, in the names of their own query. */
@NullMarked
package dev.millrace.planner.explain;

import org.jspecify.annotations.NullMarked;
