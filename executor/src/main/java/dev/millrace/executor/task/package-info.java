/** The threads that queries share, and the token by which a query is stopped. */
@NullMarked
package dev.millrace.executor.task;

import org.jspecify.annotations.NullMarked;
