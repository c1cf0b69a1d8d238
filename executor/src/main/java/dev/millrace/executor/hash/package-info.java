/** Hash tables for grouping and joining. Keys of every type are first encoded as longs, which the tables number densely. */
@NullMarked
package dev.millrace.executor.hash;

import org.jspecify.annotations.NullMarked;
