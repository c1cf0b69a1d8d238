package dev.millrace.driver.route;

import dev.millrace.driver.config.Setting;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import java.sql.SQLException;
import java.util.Locale;

/** Parses what follows {@code SET}, {@code SHOW} or {@code EXPLAIN} and the word {@code MILLRACE}. */
final class CommandParser {
    private static final String SYNTAX_ERROR = "42000";

    private final Lexer lexer;
    private final String sql;
    private Token token;

    private CommandParser(Lexer lexer, String sql) {
        this.lexer = lexer;
        this.sql = sql;
        this.token = lexer.next();
    }

    static MillraceCommand parse(Token verb, Lexer rest, String sql) throws SQLException {
        CommandParser parser = new CommandParser(rest, sql);
        if (verb.is("EXPLAIN")) {
            return parser.explain();
        }
        MillraceCommand command = verb.is("SET") ? parser.set() : parser.show();
        parser.expectEnd();
        return command;
    }

    private MillraceCommand explain() throws SQLException {
        if (token.kind() == Token.Kind.END || token.is(";")) {
            throw expected("a query");
        }
        return new MillraceCommand.Explain(sql.substring(token.start()));
    }

    private MillraceCommand show() throws SQLException {
        if (accept("REWRITERS")) {
            return new MillraceCommand.ShowRewriters();
        }
        if (!accept("LAST") || !accept("QUERY")) {
            throw expected("LAST QUERY or REWRITERS");
        }
        return new MillraceCommand.ShowLastQuery();
    }

    private MillraceCommand set() throws SQLException {
        if (token.kind() != Token.Kind.WORD && token.kind() != Token.Kind.QUOTED_NAME) {
            throw expected("the name of a setting");
        }
        Setting setting = Setting.named(advance().text().toLowerCase(Locale.ENGLISH));
        if (!accept("=")) {
            accept("TO");
        }
        String sign = accept("-") ? "-" : "";
        if (token.kind() == Token.Kind.STRING && token.text().startsWith("'")) {
            String quoted = advance().text();
            return new MillraceCommand.SetSetting(
                    setting, sign + quoted.substring(1, quoted.length() - 1).replace("''", "'"));
        }
        if (token.kind() != Token.Kind.WORD && token.kind() != Token.Kind.NUMBER) {
            throw expected("a value for " + setting.key());
        }
        return new MillraceCommand.SetSetting(setting, sign + advance().text());
    }

    private void expectEnd() throws SQLException {
        while (token.is(";")) {
            advance();
        }
        if (token.kind() != Token.Kind.END) {
            throw expected("the end of the statement");
        }
    }

    private boolean accept(String expected) {
        boolean found = token.is(expected);
        if (found) {
            advance();
        }
        return found;
    }

    private Token advance() {
        Token taken = token;
        token = lexer.nextWithoutHints();
        return taken;
    }

    private SQLException expected(String what) {
        String marked = sql.substring(0, token.start()) + "[*]" + sql.substring(token.start());
        return new java.sql.SQLSyntaxErrorException(
                "Syntax error in Millrace statement \"" + marked + "\"; expected " + what, SYNTAX_ERROR);
    }
}
