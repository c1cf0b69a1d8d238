/** Millrace as the client of a real H2 server, which each test class starts on the loopback interface. */
package dev.millrace.tests.remote;
