/** The packaged jars, as libraries and tools use them. Settings are the defaults unless a test says otherwise. */
package dev.millrace.clients;
