/**
 * Turns subqueries into joins. The eight removers each say what one kind of subquery means in terms of two questions
 * that {@link dev.millrace.planner.subquery.Decorrelator} can answer for any correlation: is there a matching row, and
 * what is the one row of an aggregate.
 */
@NullMarked
package dev.millrace.planner.subquery;

import org.jspecify.annotations.NullMarked;
