/**
 * The syntax tree of a query, as H2 groups it. It has no parentheses and no synonyms among its keywords, and each node
 * can write itself as SQL again, so that H2 can judge whether the tree is what the user wrote.
 */
@NullMarked
package dev.millrace.planner.ast;

import org.jspecify.annotations.NullMarked;
