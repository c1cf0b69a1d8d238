/** Benchmarks of Millrace inside a running application: beside writers and other connections, and on fast statements. */
@NullMarked
package dev.millrace.bench.load;

import org.jspecify.annotations.NullMarked;
