/** TPC-H's tables and queries, in H2's dialect. */
@NullMarked
package dev.millrace.bench.tpch;

import org.jspecify.annotations.NullMarked;
