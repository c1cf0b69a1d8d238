/** Splits SQL text into tokens by H2's lexical rules. It is cheap, and loads no parser. */
@NullMarked
package dev.millrace.planner.syntax;

import org.jspecify.annotations.NullMarked;
