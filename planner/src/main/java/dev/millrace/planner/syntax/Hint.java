package dev.millrace.planner.syntax;

import java.util.ArrayList;
import java.util.List;

/** One directive of a hint comment, such as {@code LEADING(a, b)}. */
public record Hint(String name, List<String> arguments) {
    /** The well-formed directives in the text of a comment. Anything else is ignored, as H2 ignores all of it. */
    public static List<Hint> parse(String comment) {
        List<Token> tokens = Lexer.tokenize(comment);
        List<Hint> hints = new ArrayList<>();
        for (int start = 0; start + 1 < tokens.size(); start++) {
            if (tokens.get(start).kind() == Token.Kind.WORD
                    && tokens.get(start + 1).is("(")) {
                List<String> arguments = new ArrayList<>();
                int index = start + 2;
                for (; index < tokens.size() && isNameOrComma(tokens.get(index)); index++) {
                    if (!tokens.get(index).is(",")) {
                        arguments.add(tokens.get(index).text());
                    }
                }
                if (index < tokens.size() && tokens.get(index).is(")")) {
                    hints.add(new Hint(tokens.get(start).text(), List.copyOf(arguments)));
                }
            }
        }
        return hints;
    }

    /** The directives of all hint comments in a statement. */
    public static List<Hint> inStatement(String sql) {
        if (!sql.contains("/*+")) {
            return List.of();
        }
        return Lexer.tokenize(sql).stream()
                .filter(token -> token.kind() == Token.Kind.HINT)
                .flatMap(token -> parse(token.text()).stream())
                .toList();
    }

    private static boolean isNameOrComma(Token token) {
        return token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.QUOTED_NAME || token.is(",");
    }
}
