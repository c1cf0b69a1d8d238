package dev.millrace.cli.shell;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An input that is meant for the shell rather than the database, and needs no semicolon.
 *
 * @param name in lower case
 * @param argument may be empty
 */
record ShellWord(String name, String argument) {
    static final String HELP = """
            End a statement with a semicolon; it may span lines.

              EXPLAIN MILLRACE query;           where a query would run, and why
              EXPLAIN MILLRACE ANALYZE query;   the same with actual rows and times
              SET MILLRACE mode = 'off';        plain H2, until mode = 'auto'
              SHOW MILLRACE SETTINGS;           also QUERIES, CACHE and REWRITERS

              \\d         list the tables and views
              \\d NAME    list the columns of one
              help       show this text
              quit       leave; so do exit, \\q and Ctrl-D

            Tab completes, Up and Ctrl-R find earlier statements, and Ctrl-C stops a
            statement or drops what you have typed.
            """;

    private static final Pattern FORM = Pattern.compile("(?i)(help|quit|exit)[\\s;]*|(\\\\[^\\s;]*)\\s*(.*?)[\\s;]*");

    static boolean isOne(String input) {
        return parse(input).isPresent();
    }

    static Optional<ShellWord> parse(String input) {
        Matcher form = FORM.matcher(input.strip());
        if (!form.matches()) {
            return Optional.empty();
        }
        return Optional.of(
                form.group(1) != null
                        ? new ShellWord(form.group(1).toLowerCase(Locale.ROOT), "")
                        : new ShellWord(form.group(2).toLowerCase(Locale.ROOT), form.group(3)));
    }
}
