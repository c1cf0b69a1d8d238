/** Times a query in H2 and in Millrace, and compares the answers. Knows no particular benchmark. */
@NullMarked
package dev.millrace.cli.measure;

import org.jspecify.annotations.NullMarked;
