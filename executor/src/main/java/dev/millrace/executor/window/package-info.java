/** Window functions over rows held in memory. Every frame takes constant or logarithmic time, however wide it is. */
@NullMarked
package dev.millrace.executor.window;

import org.jspecify.annotations.NullMarked;
