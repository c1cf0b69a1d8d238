/**
 * Hooks that teach frameworks Millrace's URL. Each is named only in a file under {@code META-INF} that its framework
 * reads, so none is loaded in an application without that framework.
 */
@NullMarked
package dev.millrace.driver.framework;

import org.jspecify.annotations.NullMarked;
