/** Fills the databases that benchmarks run on: H2 in bulk, and DuckDB as its peer. */
@NullMarked
package dev.millrace.bench.database;

import org.jspecify.annotations.NullMarked;
