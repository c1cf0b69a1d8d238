/** The planner's view of an embedded database's schema, and the means to notice that it has changed. */
@NullMarked
package dev.millrace.driver.h2.catalog;

import org.jspecify.annotations.NullMarked;
