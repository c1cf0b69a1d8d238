/** Converts types, values and parameters between H2's form and ours. */
@NullMarked
package dev.millrace.driver.h2.value;

import org.jspecify.annotations.NullMarked;
