/** What queries have done so far: the record of each shape, the counters and the slow-query log. */
@NullMarked
package dev.millrace.driver.monitor;

import org.jspecify.annotations.NullMarked;
