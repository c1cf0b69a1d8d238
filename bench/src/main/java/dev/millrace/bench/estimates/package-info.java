/** How far the optimizer's estimates of rows are from the truth. */
@NullMarked
package dev.millrace.bench.estimates;

import org.jspecify.annotations.NullMarked;
