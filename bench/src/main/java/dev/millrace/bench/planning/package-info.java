/** The queries of the planning benchmark. */
@NullMarked
package dev.millrace.bench.planning;

import org.jspecify.annotations.NullMarked;
