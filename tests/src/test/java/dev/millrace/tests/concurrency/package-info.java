/** Real threads and processes: freshness under writers, sharing of the store, and what is left after the end. */
package dev.millrace.tests.concurrency;
