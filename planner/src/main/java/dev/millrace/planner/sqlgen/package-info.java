/**
 * Writes a plan, or a part of one, as SQL for H2. Names are quoted and values are bound, so no user text becomes SQL.
 * Only what is sure to mean the same in H2 is written; the engine computes the rest above it.
 */
@NullMarked
package dev.millrace.planner.sqlgen;

import org.jspecify.annotations.NullMarked;
