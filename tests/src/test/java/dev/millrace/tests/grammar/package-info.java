/** Generates queries from the grammar in H2's own help, and compares Millrace with H2 on them. See docs/fuzzing.md. */
@NullMarked
package dev.millrace.tests.grammar;

import org.jspecify.annotations.NullMarked;
