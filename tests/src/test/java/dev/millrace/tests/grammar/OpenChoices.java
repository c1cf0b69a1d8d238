package dev.millrace.tests.grammar;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Tells a wrong answer from another right one, by making H2 take the choices that SQL leaves to it in other ways. */
final class OpenChoices {
    private static final List<String> TABLES = List.of("t", "u", "w");
    private static final int SHUFFLES = 24;
    private static final int TIE_BREAKING_COLUMNS = 6;
    private static final Pattern END_OF_ORDER = Pattern.compile("\\b(OFFSET|FETCH|LIMIT|FOR UPDATE)\\b|$");

    private final Connection h2;

    /** Copies the tables, which commits. */
    OpenChoices(Connection h2) throws SQLException {
        this.h2 = h2;
        for (String table : TABLES) {
            Sql.execute(h2, "CREATE TABLE %s_copy AS TABLE %s".formatted(table, table));
        }
    }

    /**
     * Whether the answers differ in something that H2 does not hold fixed either. Metadata is never open, and the rows
     * are not just because their order is.
     */
    boolean explain(Answer expected, Answer actual, String query, Placement placement, Object[] parameters)
            throws SQLException {
        String sql = placement.statement(query);
        boolean inOrder = Sql.isOrdered(sql) && content(expected, false).equals(content(actual, false));
        boolean bothAnswered = expected.failure().isEmpty() && actual.failure().isEmpty();
        if (content(expected, inOrder).equals(content(actual, inOrder))
                || (bothAnswered && !expected.columns().equals(actual.columns()))) {
            return false;
        }
        Function<String, Answer> ask = text -> Answer.of(h2, text, parameters);
        return dependsOnStorage(sql, content(expected, inOrder), inOrder, ask) || dependsOnTies(query, inOrder, ask);
    }

    /** Runs the query on the same rows in other orders. That also shows if it depends on the clock. */
    private boolean dependsOnStorage(String sql, List<String> first, boolean inOrder, Function<String, Answer> ask)
            throws SQLException {
        Savepoint unshuffled = h2.setSavepoint();
        boolean varies = false;
        for (int seed = 0; seed < SHUFFLES && !varies; seed++) {
            for (String table : TABLES) {
                Sql.execute(
                        h2,
                        "DELETE FROM " + table,
                        "INSERT INTO %s SELECT * FROM %s_copy ORDER BY HASH('MD5', _ROWID_ || ' %d')"
                                .formatted(table, table, seed));
            }
            varies = !first.equals(content(ask.apply(sql), inOrder));
        }
        h2.rollback(unshuffled);
        return varies;
    }

    /** Adds a last sort key, since groups, distinct rows and VALUES reach a sort in one order however they are stored. */
    private static boolean dependsOnTies(String query, boolean inOrder, Function<String, Answer> ask) {
        if (!inOrder && query.contains("WITH TIES") && !query.contains("OFFSET")) {
            // Another key would change the meaning.
            return false;
        }
        List<String> first = content(ask.apply(query), inOrder);
        for (int place :
                END_OF_ORDER.matcher(query).results().map(MatchResult::start).toList()) {
            for (int column = 1; column <= TIE_BREAKING_COLUMNS; column++) {
                for (String key : List.of(", %d ASC ", ", %d DESC ", " ORDER BY %d ASC ", " ORDER BY %d DESC ")) {
                    // H2 rejects those that do not fit the place.
                    Answer other =
                            ask.apply(query.substring(0, place) + key.formatted(column) + query.substring(place));
                    if (other.failure().isEmpty() && !first.equals(content(other, inOrder))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static List<String> content(Answer answer, boolean inOrder) {
        if (answer.failure().isPresent()) {
            return List.of(answer.sqlState());
        }
        return inOrder ? answer.rows() : answer.rows().stream().sorted().toList();
    }
}
