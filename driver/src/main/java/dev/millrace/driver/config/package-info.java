/** The URL and the settings. */
@NullMarked
package dev.millrace.driver.config;

import org.jspecify.annotations.NullMarked;
