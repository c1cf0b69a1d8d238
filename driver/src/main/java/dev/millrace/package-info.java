/** Millrace's public entry point. Applications need nothing else than its URL. */
@NullMarked
package dev.millrace;

import org.jspecify.annotations.NullMarked;
