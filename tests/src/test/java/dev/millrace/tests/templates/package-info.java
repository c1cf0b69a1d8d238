/** Plan templates: right answers for other values, who shares them, and when they end. */
package dev.millrace.tests.templates;
