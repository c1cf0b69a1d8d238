/** Times single functions, aggregates and key types, for each row. */
@NullMarked
package dev.millrace.bench.functions;

import org.jspecify.annotations.NullMarked;
