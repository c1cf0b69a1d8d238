/** What queries have done so far: the statistics and the lessons of each shape, the JMX bean and the slow-query log. */
@NullMarked
package dev.millrace.driver.history;

import org.jspecify.annotations.NullMarked;
