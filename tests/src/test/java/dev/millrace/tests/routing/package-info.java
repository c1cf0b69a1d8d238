/** How mode auto chooses and changes routes, and what it reports about them. */
package dev.millrace.tests.routing;
