/**
 * Reads SQL into the syntax tree, or refuses with a reason. This is the only package that uses JSqlParser.
 *
 * <p>{@link dev.millrace.planner.parse.Normalizer} shows JSqlParser only the keywords that the tree can express. The
 * lowering classes then read its result through {@link dev.millrace.planner.parse.Parts}, which refuses whatever they
 * leave unread. Last, {@link dev.millrace.planner.parse.Reading} has H2 confirm the tree.
 */
@NullMarked
package dev.millrace.planner.parse;

import org.jspecify.annotations.NullMarked;
