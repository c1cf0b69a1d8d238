/**
 * Columns of values, and batches of rows made of them.
 *
 * <p>A column of any type may arrive in any representation that can hold its values, and may change representation
 * from batch to batch. Code has fast paths for the primitive ones and falls back on {@code Vector.get}. A batch and
 * its vectors are valid only until their producer makes its next one; whoever keeps values copies them.
 */
@NullMarked
package dev.millrace.executor.vector;

import org.jspecify.annotations.NullMarked;
