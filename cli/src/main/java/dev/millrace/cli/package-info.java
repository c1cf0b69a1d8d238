/** The {@code millrace} command. It reaches Millrace and H2 only through JDBC, as any application would. */
@NullMarked
package dev.millrace.cli;

import org.jspecify.annotations.NullMarked;
