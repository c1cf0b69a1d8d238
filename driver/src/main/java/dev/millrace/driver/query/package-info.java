/** The way of one query. {@link dev.millrace.driver.query.QueryExecution} is the place to start reading. */
@NullMarked
package dev.millrace.driver.query;

import org.jspecify.annotations.NullMarked;
