/** Queries whose answers must be H2's: case files, TPC-H, H2's quirks, and generated data for each kernel and join. */
package dev.millrace.tests.differential;
