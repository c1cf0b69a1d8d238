/** Has H2's own code type and evaluate single calls. */
@NullMarked
package dev.millrace.driver.h2.expression;

import org.jspecify.annotations.NullMarked;
