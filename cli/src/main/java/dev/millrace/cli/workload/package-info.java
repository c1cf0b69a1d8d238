/** An application's generated data and its reports, as the demo and the benchmarks run them. */
@NullMarked
package dev.millrace.cli.workload;

import org.jspecify.annotations.NullMarked;
