/** Reaches a database on a server through H2's client. */
@NullMarked
package dev.millrace.driver.h2.remote;

import org.jspecify.annotations.NullMarked;
