/** The applications whose reports {@code bench app} times. */
@NullMarked
package dev.millrace.bench.app;

import org.jspecify.annotations.NullMarked;
