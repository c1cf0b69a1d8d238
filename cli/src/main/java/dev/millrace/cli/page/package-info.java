/** Self-contained HTML pages. Java gathers their data, and the scripts among the resources draw it. */
@NullMarked
package dev.millrace.cli.page;

import org.jspecify.annotations.NullMarked;
