/** Throwaway H2 databases, and whether they fit in the heap. */
@NullMarked
package dev.millrace.cli.database;

import org.jspecify.annotations.NullMarked;
