/**
 * The only package that touches {@code org.h2}. It implements the planner's and the executor's interfaces with H2's
 * internals, and hands out no class of H2's.
 */
@NullMarked
package dev.millrace.driver.h2;

import org.jspecify.annotations.NullMarked;
