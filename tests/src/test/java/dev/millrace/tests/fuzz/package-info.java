/** Compares Millrace with plain H2 on random schemas, data, queries and plans. See docs/fuzzing.md. */
@NullMarked
package dev.millrace.tests.fuzz;

import org.jspecify.annotations.NullMarked;
