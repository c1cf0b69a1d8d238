/** The parts of EXPLAIN and SHOW that need no routing: remedies, measured figures and tables. */
@NullMarked
package dev.millrace.driver.explain;

import org.jspecify.annotations.NullMarked;
