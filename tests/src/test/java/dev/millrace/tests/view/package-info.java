/** Materialized views, and the joins that keys make needless. */
package dev.millrace.tests.view;
