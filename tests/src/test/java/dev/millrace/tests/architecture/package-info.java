/** The boundaries between modules, packages and libraries, and what the packaged jar holds. */
package dev.millrace.tests.architecture;
