package dev.millrace.planner.catalog;

import dev.millrace.planner.syntax.Token;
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
        return DottedName.parseList(text, 2)
                .map(names -> names.stream().map(QualifiedName::of).toList());
    }

    /** Reads one SQL name; nothing if the text is anything else. */
    public static Optional<QualifiedName> parse(String text) {
        return parseList(text).filter(names -> names.size() == 1).map(names -> names.get(0));
    }

    /** As it was written. {@link #parseList} reads it back. */
    @Override
    public String toString() {
        return new DottedName(schema == null ? List.of(name) : List.of(schema, name)).toString();
    }

    private static QualifiedName of(DottedName name) {
        List<Token> parts = name.parts();
        return new QualifiedName(parts.size() == 2 ? parts.get(0) : null, parts.get(parts.size() - 1));
    }
}
