/** Millrace's own statements: SET, SHOW and EXPLAIN. */
@NullMarked
package dev.millrace.driver.command;

import org.jspecify.annotations.NullMarked;
