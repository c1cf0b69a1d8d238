/** The optimizer's tests: plan files, whose format docs/optimizer.md describes, and properties of the search. */
@NullMarked
package dev.millrace.tests.plans;

import org.jspecify.annotations.NullMarked;
