/** Facts that follow from a plan's structure and the schema. Unlike estimates, they may justify a rewrite. */
@NullMarked
package dev.millrace.planner.property;

import org.jspecify.annotations.NullMarked;
