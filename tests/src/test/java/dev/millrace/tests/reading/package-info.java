/** The syntax tree, and the checks that it is a faithful reading. */
package dev.millrace.tests.reading;
