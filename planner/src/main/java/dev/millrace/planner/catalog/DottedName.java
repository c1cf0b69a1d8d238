package dev.millrace.planner.catalog;

import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** SQL names with dots between them, as a user gave them. Their letter case is left to the database's dialect. */
public record DottedName(List<Token> parts) {
    /** Reads such names, of at most so many parts, separated by commas; nothing if the text is not such a list. */
    public static Optional<List<DottedName>> parseList(String text, int mostParts) {
        List<Token> tokens = Lexer.tokenize(text);
        List<DottedName> names = new ArrayList<>();
        List<Token> parts = new ArrayList<>();
        for (int index = 0; index < tokens.size(); index += 2) {
            Token.Kind kind = tokens.get(index).kind();
            parts.add(tokens.get(index));
            if ((kind != Token.Kind.WORD && kind != Token.Kind.QUOTED_NAME) || parts.size() > mostParts) {
                return Optional.empty();
            }
            if (index + 1 == tokens.size() || tokens.get(index + 1).is(",")) {
                names.add(new DottedName(List.copyOf(parts)));
                parts.clear();
            } else if (!tokens.get(index + 1).is(".")) {
                return Optional.empty();
            }
        }
        return tokens.isEmpty() || tokens.size() % 2 == 1 ? Optional.of(List.copyOf(names)) : Optional.empty();
    }

    /** As it was written. {@link #parseList} reads it back. */
    @Override
    public String toString() {
        return parts.stream().map(part -> SqlText.asWritten(List.of(part))).collect(Collectors.joining("."));
    }
}
