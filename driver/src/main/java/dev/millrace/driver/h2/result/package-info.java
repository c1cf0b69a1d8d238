/** Presents the engine's rows as one of H2's results, and receives the rows of H2's. */
@NullMarked
package dev.millrace.driver.h2.result;

import org.jspecify.annotations.NullMarked;
