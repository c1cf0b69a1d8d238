/** Reads a table's rows from H2's B-trees, and finds what has changed between two versions of one. */
@NullMarked
package dev.millrace.driver.h2.storage;

import org.jspecify.annotations.NullMarked;
