/** The driver as an application meets it: URLs, settings, statements, results, rights, cancellation and pools. */
package dev.millrace.tests.jdbc;
