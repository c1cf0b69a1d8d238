/** The one memory budget of the JVM, from which everything that grows with the data is reserved before it is allocated. */
@NullMarked
package dev.millrace.executor.memory;

import org.jspecify.annotations.NullMarked;
