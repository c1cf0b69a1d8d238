/** The budget holds, and Millrace is never the cause of an OutOfMemoryError. */
package dev.millrace.tests.memory;
