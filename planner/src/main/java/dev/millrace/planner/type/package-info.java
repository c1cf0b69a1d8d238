/** H2's data types, and the Java objects that stand for their values. */
@NullMarked
package dev.millrace.planner.type;

import org.jspecify.annotations.NullMarked;
