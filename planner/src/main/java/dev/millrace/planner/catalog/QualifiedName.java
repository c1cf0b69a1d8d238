package dev.millrace.planner.catalog;

import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The name of a table or view as a user gave it. Its letter case is left to the database's dialect.
 *
 * @param schema null if none was given
 */
public record QualifiedName(@Nullable Token schema, Token name) {
    /** Reads SQL names separated by commas; nothing if the text is not such a list. */
    public static Optional<List<QualifiedName>> parseList(String text) {
        List<Token> tokens = Lexer.tokenize(text);
        List<QualifiedName> names = new ArrayList<>();
        int start = 0;
        for (int end = 0; end <= tokens.size() && !tokens.isEmpty(); end++) {
            if (end == tokens.size() || tokens.get(end).is(",")) {
                Optional<QualifiedName> name = parse(tokens.subList(start, end));
                if (name.isEmpty()) {
                    return Optional.empty();
                }
                names.add(name.get());
                start = end + 1;
            }
        }
        return Optional.of(List.copyOf(names));
    }

    /** Reads one SQL name; nothing if the text is anything else. */
    public static Optional<QualifiedName> parse(String text) {
        return parse(Lexer.tokenize(text));
    }

    /** As it was written. {@link #parseList} reads it back. */
    @Override
    public String toString() {
        return (schema == null ? "" : SqlText.asWritten(List.of(schema)) + ".") + SqlText.asWritten(List.of(name));
    }

    private static Optional<QualifiedName> parse(List<Token> tokens) {
        if (tokens.size() == 1 && isName(tokens.get(0))) {
            return Optional.of(new QualifiedName(null, tokens.get(0)));
        }
        return tokens.size() == 3 && isName(tokens.get(0)) && tokens.get(1).is(".") && isName(tokens.get(2))
                ? Optional.of(new QualifiedName(tokens.get(0), tokens.get(2)))
                : Optional.empty();
    }

    private static boolean isName(Token token) {
        return token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.QUOTED_NAME;
    }
}
