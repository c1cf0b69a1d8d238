/** Runs the user's own queries in H2 and through Millrace, without changing anything, and judges the answers. */
@NullMarked
package dev.millrace.cli.compare;

import org.jspecify.annotations.NullMarked;
