package dev.millrace.planner.bind;

import dev.millrace.planner.expression.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * A column as SQL names it.
 *
 * @param name null for an expression without an alias
 * @param visible whether {@code *} includes it
 */
record Field(@Nullable String name, Symbol symbol, boolean visible) {}
