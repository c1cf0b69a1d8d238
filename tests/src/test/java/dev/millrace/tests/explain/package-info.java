/** EXPLAIN and SHOW, and the examples in the documentation. */
package dev.millrace.tests.explain;
