package dev.millrace.driver.h2.remote;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.h2.H2Settings;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a server's INFORMATION_SCHEMA says, in one statement, about the session and about the relations of some names. */
final class ServerFacts {
    /** Depends on the locale and on the JVM, which no setting shows. */
    static final String BEHAVIOUR = """
            CONCAT_WS(' ', UPPER('i'), LOWER('I'), FORMATDATETIME(DATE '2021-01-03', 'EEEE MMMM w e'), \
            DAYNAME(DATE '2021-01-03'), WEEK(DATE '2021-01-03'), DAY_OF_WEEK(DATE '2021-01-03'), \
            TO_CHAR(1234.5, 'L9G999D9'), CAST(2E23 AS DOUBLE PRECISION))""";

    /** Under DATABASE_TO_LOWER some of the names are in lower case. */
    private static final String[] UNWANTED_SETTINGS = H2Settings.NEUTRAL.stream()
            .flatMap(name -> Stream.of(name, name.toLowerCase(Locale.ENGLISH)))
            .toArray(String[]::new);

    /** SESSION_ID() keeps H2 from reusing an earlier result, as it does for a query that it takes for deterministic. */
    private static final String QUERY = Arrays.stream(Kind.values())
            .map(kind -> "SELECT '" + kind + "', " + kind.query + " AND SESSION_ID() IS NOT NULL")
            .collect(Collectors.joining(" UNION ALL "));

    private final Map<Subject, List<Fact>> facts = new HashMap<>();

    /** Each kind's query selects a name, a schema and three details. The first parameter holds the relations' names. */
    enum Kind {
        TABLE("TABLE_NAME, TABLE_SCHEMA, TABLE_CLASS, STORAGE_TYPE, ''", "TABLES", "TABLE_NAME = ANY(?1)"),
        SIZE("TABLE_NAME, TABLE_SCHEMA, '' || ROW_COUNT_ESTIMATE, '', ''", "TABLES", "TABLE_NAME = ANY(?1)"),
        COLUMN(
                "TABLE_NAME, TABLE_SCHEMA, COLUMN_NAME, IS_NULLABLE, '' || IS_VISIBLE",
                "COLUMNS",
                "TABLE_NAME = ANY(?1)"),
        INDEX("TABLE_NAME, TABLE_SCHEMA, INDEX_NAME, INDEX_CLASS, ''", "INDEXES", "TABLE_NAME = ANY(?1)"),
        INDEX_COLUMN(
                "TABLE_NAME, TABLE_SCHEMA, INDEX_NAME, COLUMN_NAME, '' || IS_UNIQUE",
                "INDEX_COLUMNS",
                "TABLE_NAME = ANY(?1)"),
        VIEW("TABLE_NAME, TABLE_SCHEMA, VIEW_DEFINITION, STATUS, ''", "VIEWS", "TABLE_NAME = ANY(?1)"),
        /** With a plain condition H2 would use the table's index, which returns all rows once for each name. */
        SYNONYM(
                "SYNONYM_NAME, SYNONYM_SCHEMA, SYNONYM_FOR, SYNONYM_FOR_SCHEMA, ''",
                "SYNONYMS",
                "ARRAY_CONTAINS(?1, SYNONYM_NAME)"),
        SELECT_TRIGGER(
                "EVENT_OBJECT_TABLE, EVENT_OBJECT_SCHEMA, '', '', ''",
                "TRIGGERS",
                "EVENT_OBJECT_TABLE = ANY(?1) AND EVENT_MANIPULATION = 'SELECT'"),
        ROUTINE("'', '', ROUTINE_NAME, '', ''", "ROUTINES", "TRUE"),
        /** Names with a dot are figures and facts about the JVM. */
        SETTING(
                "'', '', SETTING_NAME, SETTING_VALUE, ''",
                "SETTINGS",
                "LOCATE('.', SETTING_NAME) = 0 AND NOT ARRAY_CONTAINS(?2, SETTING_NAME)"),
        SESSION("'', '', CURRENT_SCHEMA, CURRENT_PATH, ISOLATION_LEVEL", "SESSIONS", "SESSION_ID = SESSION_ID()"),
        SOFTWARE("'', '', H2VERSION(), " + BEHAVIOUR + ", ''", "INFORMATION_SCHEMA_CATALOG_NAME", "TRUE");

        private final String query;

        Kind(String columns, String table, String condition) {
            this.query = columns + " FROM INFORMATION_SCHEMA." + table + " WHERE " + condition;
        }
    }

    /** One row, with the details that its kind selects. */
    record Fact(String schema, String first, String second, String third) {}

    private record Subject(Kind kind, String name) {}

    ServerFacts(Server server, Collection<String> names) {
        for (List<String> row : server.texts(QUERY, names.toArray(String[]::new), UNWANTED_SETTINGS)) {
            facts.computeIfAbsent(new Subject(Kind.valueOf(row.get(0)), row.get(1)), subject -> new ArrayList<>())
                    .add(new Fact(row.get(2), row.get(3), row.get(4), row.get(5)));
        }
    }

    /** The facts about relations of this name in any schema. */
    List<Fact> about(Kind kind, String name) {
        return facts.getOrDefault(new Subject(kind, name), List.of());
    }

    List<Fact> about(Kind kind, String schema, String name) {
        return Lists.filter(about(kind, name), fact -> fact.schema().equals(schema));
    }

    /** Whether both define the relations of this name alike. Their sizes may differ. */
    boolean agreeOn(String name, ServerFacts other) {
        return Arrays.stream(Kind.values())
                .allMatch(kind -> kind == Kind.SIZE || about(kind, name).equals(other.about(kind, name)));
    }

    /** Whether a query means the same in both sessions, given the same relations. */
    boolean agreeOnSession(ServerFacts other) {
        return Stream.of(Kind.ROUTINE, Kind.SESSION, Kind.SOFTWARE)
                        .allMatch(kind -> about(kind, "").equals(other.about(kind, "")))
                && settingsOfMeaning().equals(other.settingsOfMeaning());
    }

    long rowCount(BaseTable table) {
        return Long.parseLong(
                about(Kind.SIZE, table.schema(), table.name()).get(0).first());
    }

    /** Those that may bear on an answer, by their names in upper case. */
    Map<String, String> settings() {
        Map<String, String> values = new HashMap<>();
        // Where a name comes twice, the first value is from SET and overrides the other.
        about(Kind.SETTING, "")
                .forEach(fact -> values.putIfAbsent(fact.first().toUpperCase(Locale.ENGLISH), fact.second()));
        return values;
    }

    /** What a session in the client must be given to read and compute as the server's does. */
    Map<String, String> copiedSettings() {
        Map<String, String> values = settings();
        values.keySet().retainAll(H2Settings.COPIED);
        return values;
    }

    String timeZone() {
        return requireNonNull(settings().get("TIME ZONE"));
    }

    /** 0 if there is none. */
    long timeoutMillis() {
        return Long.parseLong(requireNonNull(settings().get("QUERY_TIMEOUT")));
    }

    List<String> routines() {
        return Lists.map(about(Kind.ROUTINE, ""), Fact::first);
    }

    String currentSchema() {
        return only(Kind.SESSION).first();
    }

    List<String> searchPath() {
        return Lexer.tokenize(only(Kind.SESSION).second()).stream()
                .filter(token -> token.kind() == Token.Kind.QUOTED_NAME)
                .map(Token::text)
                .toList();
    }

    String isolationLevel() {
        return only(Kind.SESSION).third();
    }

    String version() {
        return only(Kind.SOFTWARE).first();
    }

    /** The server's value of {@link #BEHAVIOUR}. */
    String behaviour() {
        return only(Kind.SOFTWARE).second();
    }

    private Fact only(Kind kind) {
        return about(kind, "").get(0);
    }

    Map<String, String> settingsOfMeaning() {
        Map<String, String> values = settings();
        values.remove("QUERY_TIMEOUT");
        return values;
    }
}
