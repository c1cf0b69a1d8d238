package dev.millrace.driver.query;

import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/**
 * Whether a query is one pass over one table or view, by its tokens.
 *
 * @param simple whether it reads one relation once, and has no window
 * @param relations for a simple query, the names in its FROM clause, in upper case
 */
record SingleRelation(boolean simple, Set<String> relations) {
    private static final Set<String> COMPLEX = Set.of("JOIN", "OVER", "WITH");
    private static final Set<String> AFTER_FROM = Set.of("WHERE", "GROUP", "HAVING", "ORDER", "LIMIT");

    static SingleRelation of(String sql) {
        Lexer lexer = new Lexer(sql);
        Set<String> relations = new HashSet<>();
        boolean simple = true;
        int selects = 0;
        boolean inFrom = false;
        int depth = 0;
        for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
            selects += token.is("SELECT") ? 1 : 0;
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && (token.is("FROM") || token.isAnyOf(AFTER_FROM))) {
                inFrom = token.is("FROM");
            } else if (token.isAnyOf(COMPLEX) || (inFrom && token.is(","))) {
                simple = false;
            } else if (inFrom && (token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.QUOTED_NAME)) {
                relations.add(token.text().toUpperCase(Locale.ENGLISH));
            }
        }
        return new SingleRelation(simple && selects <= 1, relations);
    }
}
