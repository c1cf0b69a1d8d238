/**
 * Rows in temporary files: writing and reading them, dealing them out by key, and merging sorted runs. The pipeline
 * package combines these steps with the in-memory operators.
 */
@NullMarked
package dev.millrace.executor.spill;

import org.jspecify.annotations.NullMarked;
