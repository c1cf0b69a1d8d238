/** The column store is never stale, and catches up with a change without reading the whole table again. */
package dev.millrace.tests.store;
