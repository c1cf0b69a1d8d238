/** Stable sorting of rows held in memory. */
@NullMarked
package dev.millrace.executor.sort;

import org.jspecify.annotations.NullMarked;
