/** Runs the same statement through plain H2 and through Millrace, and compares all that an application can see. */
package dev.millrace.tests.harness;
