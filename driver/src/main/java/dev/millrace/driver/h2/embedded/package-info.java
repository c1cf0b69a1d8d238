/** Prepares and runs statements in the session of a database in this JVM. */
@NullMarked
package dev.millrace.driver.h2.embedded;

import org.jspecify.annotations.NullMarked;
