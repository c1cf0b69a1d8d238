/** One picocli class for each benchmark. */
@NullMarked
package dev.millrace.bench.command;

import org.jspecify.annotations.NullMarked;
