/** The figures of a TPC-H run as text, JSON and a chart. */
@NullMarked
package dev.millrace.cli.report;

import org.jspecify.annotations.NullMarked;
