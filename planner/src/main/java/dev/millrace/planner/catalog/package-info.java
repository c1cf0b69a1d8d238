/** What the planner knows of the schema. The driver fills it in from H2. */
@NullMarked
package dev.millrace.planner.catalog;

import org.jspecify.annotations.NullMarked;
