package dev.millrace.driver.route;

import java.sql.Statement;

/**
 * One execution that an application asks for.
 *
 * @param statement H2's own, with its parameters, row limit and result type
 * @param escapeProcessing whether JDBC escapes in the text are to be translated
 */
public record Request(Statement statement, SqlStatement text, boolean escapeProcessing) {}
