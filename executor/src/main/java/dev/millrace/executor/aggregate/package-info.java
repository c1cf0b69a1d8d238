/** The state of aggregate functions, as arrays indexed by group number, with H2's exact results. */
@NullMarked
package dev.millrace.executor.aggregate;

import org.jspecify.annotations.NullMarked;
