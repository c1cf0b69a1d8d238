/** What is kept between queries to plan them: samples of tables, and finished plans. */
@NullMarked
package dev.millrace.driver.cache;

import org.jspecify.annotations.NullMarked;
