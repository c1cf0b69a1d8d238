/** The same tests run on each line of Spring Boot. */
package dev.millrace.clients.boot;
