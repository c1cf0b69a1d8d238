/** Answers queries from results that are kept between them: those of named views, and the orphans of foreign keys. */
@NullMarked
package dev.millrace.planner.view;

import org.jspecify.annotations.NullMarked;
