package dev.millrace.driver.route;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.config.Mode;
import dev.millrace.driver.explain.ExplainedText;
import dev.millrace.driver.history.QueryLog;
import dev.millrace.driver.history.ShapeHistory;
import dev.millrace.planner.syntax.Hint;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The text of a statement, and what its first words say about it. */
public final class SqlStatement {

    private static final Set<String> COMMAND_STARTS = Set.of("SET", "SHOW", "EXPLAIN");

    private final String sql;
    private final boolean mayBeQuery;
    private final @Nullable MillraceCommand command;

    /** For a query, what its text shows, once it has been read. */
    private @Nullable Reading reading;

    /** An object is used by one connection only, so it can keep that connection's record of its shape at hand. */
    private @Nullable ShapeHistory history;

    private record Reading(QueryOutline outline, Optional<Mode> hintedMode, boolean hasEscapes) {}

    private SqlStatement(String sql, boolean mayBeQuery, @Nullable MillraceCommand command) {
        this.sql = sql;
        this.mayBeQuery = mayBeQuery;
        this.command = command;
    }

    /**
     * Looks at the first words of a text.
     *
     * @throws SQLException if it is one of Millrace's own statements, and malformed */
    public static SqlStatement of(@Nullable String sql) throws SQLException {
        if (sql == null) {
            return new SqlStatement("", false, null);
        }
        Lexer lexer = new Lexer(sql);
        lexer.advance();
        // Nearly all statements start with one of these words, and then no token need be made.
        if (lexer.isAt("SELECT") || lexer.isAt("INSERT") || lexer.isAt("UPDATE") || lexer.isAt("DELETE")) {
            return new SqlStatement(sql, lexer.isAt("SELECT"), null);
        }
        lexer = new Lexer(sql);
        Token first = lexer.nextWithoutHints();

        return new SqlStatement(
                sql,
                first.isAnyOf(ExplainedText.QUERY_STARTS),
                first.isAnyOf(COMMAND_STARTS) ? CommandParser.parse(sql) : null);
    }

    /** Whether it is one of Millrace's own statements, which never reach H2. */
    public boolean isCommand() {
        return command != null && !isPlainExplain();
    }

    /** Whether it is H2's own EXPLAIN of a query, which Millrace answers if it would run that query itself. */
    boolean isPlainExplain() {
        return command instanceof MillraceCommand.Explain explain && explain.plain();
    }

    /** What H2 should prepare for one of Millrace's own statements: the query in it, for its parameters, or a dummy. */
    public String standIn() {
        return command instanceof MillraceCommand.Explain explain ? explain.query() : "SELECT 1";
    }

    /** Whether one of Millrace's own statements has rows, rather than an update count. */
    public boolean commandHasRows() {
        return !(command instanceof MillraceCommand.SetSetting);
    }

    /** The mode that a hint such as {@code MILLRACE(off)} asks for. */
    Optional<Mode> hintedMode() {
        return reading().hintedMode();
    }

    QueryOutline outline() {
        return reading().outline();
    }

    /** Whether it may have JDBC escapes. */
    boolean hasEscapes() {
        return reading().hasEscapes();
    }

    ShapeHistory history(QueryLog log) {
        ShapeHistory known = history;
        if (known == null || known.isDropped()) {
            known = log.history(outline().shape(), sql);
            history = known;
        }
        return known;
    }

    private Reading reading() {
        Reading known = reading;
        if (known == null) {
            QueryOutline outline = QueryOutline.of(sql);
            known = new Reading(
                    outline, outline.excess() == null ? findHintedMode() : Optional.empty(), sql.indexOf('{') >= 0);
            reading = known;
        }
        return known;
    }

    private Optional<Mode> findHintedMode() {
        for (Hint hint : Hint.inStatement(sql)) {
            if (hint.name().equals("MILLRACE")
                    && (hint.arguments().equals(List.of("OFF"))
                            || hint.arguments().equals(List.of("ENGINE")))) {
                return Optional.of(Mode.valueOf(hint.arguments().get(0)));
            }
        }
        return Optional.empty();
    }

    public String sql() {
        return sql;
    }

    public boolean mayBeQuery() {
        return mayBeQuery;
    }

    MillraceCommand command() {
        return requireNonNull(command);
    }
}
