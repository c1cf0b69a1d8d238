/** The benchmarks. They are started by {@code ./millrace bench}, and are in none of the jars that users get. */
@NullMarked
package dev.millrace.bench;

import org.jspecify.annotations.NullMarked;
