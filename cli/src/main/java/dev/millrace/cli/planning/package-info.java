/** The queries of the planning benchmark. */
@NullMarked
package dev.millrace.cli.planning;

import org.jspecify.annotations.NullMarked;
