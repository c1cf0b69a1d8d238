package dev.millrace.driver.route;

import java.sql.Statement;

/**
 * One execution that an application asks for.
 *
 * @param statement H2's own, with its parameters, row limit and result type
 * @param escapeProcessing whether JDBC escapes in the text are to be translated
 * @param boundElsewhere whether H2 may have resolved the statement's names in a schema other than the current one
 */
public record Request(Statement statement, SqlStatement text, boolean escapeProcessing, boolean boundElsewhere) {}
