/** Decides where each statement runs, runs it there, and says why. Also Millrace's own statements. */
@NullMarked
package dev.millrace.driver.route;

import org.jspecify.annotations.NullMarked;
