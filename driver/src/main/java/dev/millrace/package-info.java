/**
 * Millrace's public API. Most applications need only the URL of {@link dev.millrace.Driver}. All other packages are
 * internal, and may change in any release.
 */
@NullMarked
package dev.millrace;

import org.jspecify.annotations.NullMarked;
