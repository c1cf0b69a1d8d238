/**
 * The JDBC objects that applications hold. Each {@code Forwarding} class passes every method on to H2's object, and
 * its subclass spells out only what Millrace changes.
 */
@NullMarked
package dev.millrace.driver.jdbc;

import org.jspecify.annotations.NullMarked;
