/** Takes a query from its text to a physical plan, with the catalog and the statistics of its database. */
@NullMarked
package dev.millrace.driver.planning;

import org.jspecify.annotations.NullMarked;
