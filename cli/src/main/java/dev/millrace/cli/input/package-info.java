/** What the user hands over: SQL scripts, and the mistakes in them. */
@NullMarked
package dev.millrace.cli.input;

import org.jspecify.annotations.NullMarked;
