/** What Millrace must refuse or survive: missing rights, H2's Console, H2's settings, and an H2 that has changed. */
package dev.millrace.tests.guards;
