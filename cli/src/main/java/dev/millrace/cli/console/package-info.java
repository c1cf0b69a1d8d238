/** Text for people: progress, tables and figures. */
@NullMarked
package dev.millrace.cli.console;

import org.jspecify.annotations.NullMarked;
