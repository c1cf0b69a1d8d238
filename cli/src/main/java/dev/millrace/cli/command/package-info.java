/** The subcommands, and the report that they share. */
@NullMarked
package dev.millrace.cli.command;

import org.jspecify.annotations.NullMarked;
