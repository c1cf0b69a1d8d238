/** What all connections in the JVM share, and for how long: the memory budget, the column store and the threads. */
@NullMarked
package dev.millrace.driver.engine;

import org.jspecify.annotations.NullMarked;
