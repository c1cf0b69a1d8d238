package dev.millrace.cli.shell;

import dev.millrace.cli.database.UserDatabase;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;

/** Completes keywords, Millrace's own words, and the names of schemas, tables and columns. */
final class SqlCompleter implements Completer {
    private static final List<String> KEYWORDS = List.of("""
            ALL ALTER ANALYZE AND AS ASC AVG BEGIN BETWEEN BY CACHE CASE CAST COALESCE COMMIT COUNT CREATE CROSS \
            DELETE DESC DISTINCT DOT DROP ELSE END EXCEPT EXISTS EXPLAIN FETCH FIRST FORMAT FROM GROUP HAVING IN INDEX \
            INNER INSERT INTERSECT INTO IS JOIN JSON LAST LEFT LIKE LIMIT LOGICAL MAX MEMO MERGE MILLRACE MIN NOT NULL \
            OFFSET ON ONLY OR ORDER OVER PARTITION QUERIES QUERY RECURSIVE REWRITERS REWRITES RIGHT ROLLBACK ROWS \
            SELECT SET SETTINGS SHOW SUM TABLE THEN UNION UPDATE USING VALUES VIEW WHEN WHERE WITH""".split(" "));
    private static final Set<String> BEFORE_A_TABLE = Set.of("FROM", "JOIN", "INTO", "UPDATE", "TABLE", "D");

    private final UserDatabase database;
    /** Each is a schema, a table and a column, quoted where they must be. Null until needed. */
    private @Nullable List<List<String>> columns;

    SqlCompleter(UserDatabase database) {
        this.database = database;
    }

    /** For when the schema may have changed. */
    void forgetNames() {
        columns = null;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        String typed = line.word().substring(0, line.wordCursor());
        String before = line.line().substring(0, line.cursor() - typed.length());
        boolean upperCase = !typed.equals(typed.toLowerCase(Locale.ROOT));
        for (String word : words(Lexer.tokenize(before), line.line())) {
            boolean keepsItsCase = word.startsWith("\"");
            String cased = upperCase ? word.toUpperCase(Locale.ROOT) : word.toLowerCase(Locale.ROOT);
            candidates.add(new Candidate(keepsItsCase ? word : cased));
        }
    }

    private Set<String> words(List<Token> before, String statement) {
        Token last = before.isEmpty() ? new Token(Token.Kind.END, "", 0) : before.get(before.size() - 1);
        Set<String> words = new TreeSet<>();
        if (last.is(".") && before.size() > 1) {
            String qualifier = before.get(before.size() - 2).text();
            Set<String> tables = tablesCalled(qualifier, Lexer.tokenize(statement));
            for (List<String> column : columns()) {
                if (bare(column.get(0)).equals(bare(qualifier))) {
                    words.add(column.get(1));
                } else if (tables.contains(bare(column.get(1)))) {
                    words.add(column.get(2));
                }
            }
        } else if (last.isAnyOf(BEFORE_A_TABLE)) {
            columns().forEach(column -> words.addAll(column.subList(0, 2)));
        } else {
            words.addAll(KEYWORDS);
            if (!before.isEmpty()) {
                words.addAll(columnsInScope(Lexer.tokenize(statement)));
            }
        }
        return words;
    }

    /** Those of the tables that the statement names, or all while it names none. */
    private List<String> columnsInScope(List<Token> statement) {
        Set<String> names = statement.stream().map(token -> bare(token.text())).collect(Collectors.toSet());
        List<List<String>> named = columns().stream()
                .filter(column -> names.contains(bare(column.get(1))))
                .toList();
        return (named.isEmpty() ? columns() : named)
                .stream().flatMap(column -> column.subList(1, 3).stream()).toList();
    }

    /** The qualifier itself, and any name that it follows as an alias does. */
    private static Set<String> tablesCalled(String qualifier, List<Token> statement) {
        List<Token> tokens = statement.stream().filter(token -> !token.is("AS")).toList();
        Set<String> tables = new HashSet<>(Set.of(bare(qualifier)));
        for (int index = 1; index < tokens.size(); index++) {
            if (tokens.get(index).text().equals(qualifier)) {
                tables.add(bare(tokens.get(index - 1).text()));
            }
        }
        return tables;
    }

    private static String bare(String name) {
        return name.replace("\"", "").toUpperCase(Locale.ROOT);
    }

    private List<List<String>> columns() {
        if (columns == null) {
            try (Statement quoter = database.h2().createStatement()) {
                columns = quoted(
                        database.rows("SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS"
                                + " WHERE UPPER(TABLE_SCHEMA) NOT IN ('INFORMATION_SCHEMA', 'PG_CATALOG')"),
                        quoter);
            } catch (SQLException e) {
                // Keywords still complete, and the next statement reports what is wrong with the connection.
                return List.of();
            }
        }
        return columns;
    }

    private static List<List<String>> quoted(List<List<String>> rows, Statement quoter) throws SQLException {
        List<List<String>> quoted = new ArrayList<>();
        for (List<String> row : rows) {
            List<String> names = new ArrayList<>();
            for (String name : row) {
                names.add(quoter.isSimpleIdentifier(name) ? name : '"' + name.replace("\"", "\"\"") + '"');
            }
            quoted.add(names);
        }
        return quoted;
    }
}
