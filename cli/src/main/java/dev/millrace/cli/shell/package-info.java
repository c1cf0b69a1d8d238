/** The SQL shell: running statements, printing results, and the prompt. */
@NullMarked
package dev.millrace.cli.shell;

import org.jspecify.annotations.NullMarked;
