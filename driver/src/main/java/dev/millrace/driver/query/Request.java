package dev.millrace.driver.query;

import java.sql.Statement;

/**
 * One execution that an application asks for.
 *
 * @param statement H2's own, with its parameters, row limit and result type
 * @param mayBeQuery by its first word
 * @param escapeProcessing whether JDBC escapes in the text are to be translated
 * @param boundElsewhere whether H2 may have resolved the statement's names in a schema other than the current one
 */
public record Request(
        Statement statement, QueryText text, boolean mayBeQuery, boolean escapeProcessing, boolean boundElsewhere) {}
