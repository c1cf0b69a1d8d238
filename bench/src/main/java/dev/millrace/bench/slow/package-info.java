/** Query shapes that H2's users report as slow, each with a script that makes its data. */
@NullMarked
package dev.millrace.bench.slow;

import org.jspecify.annotations.NullMarked;
