/**
 * Turns SQL into a plan with H2's meaning, or refuses with a reason. This is the only package that uses JSqlParser.
 *
 * <p>Everything works by allow-list. JSqlParser is shown only the keywords that the binder understands, so none of its
 * other dialects can be triggered, and the binder refuses every node class that it does not name.
 */
@NullMarked
package dev.millrace.planner.bind;

import org.jspecify.annotations.NullMarked;
