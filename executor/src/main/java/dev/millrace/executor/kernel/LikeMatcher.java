package dev.millrace.executor.kernel;

import dev.millrace.planner.expression.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Matches a LIKE pattern made of plain text and {@code %} by searching for its pieces in turn. */
public final class LikeMatcher {
    private final String prefix;
    private final String[] middle;
    private final String suffix;

    private LikeMatcher(String[] pieces) {
        prefix = pieces[0];
        middle = Arrays.copyOfRange(pieces, 1, pieces.length - 1);
        suffix = pieces[pieces.length - 1];
    }

    /** Nothing for a pattern with {@code _}, an escape, or no {@code %}. */
    public static Optional<LikeMatcher> of(String pattern, String escape) {
        boolean plain = pattern.indexOf('_') < 0
                && pattern.indexOf('%') >= 0
                && (escape.isEmpty() || !pattern.contains(escape));
        return plain ? Optional.of(new LikeMatcher(pattern.split("%", -1))) : Optional.empty();
    }

    /** The same pattern for strings as bytes; nothing if it has a character that they cannot. */
    public Optional<TextMatcher> forText() {
        List<String> pieces = Lists.append(Lists.concat(List.of(prefix), List.of(middle)), suffix);
        return pieces.stream().flatMapToInt(String::chars).allMatch(character -> character <= 0xFF)
                ? Optional.of(new TextMatcher(pieces))
                : Optional.empty();
    }

    public boolean matches(String value) {
        if (!value.startsWith(prefix)) {
            return false;
        }
        int position = prefix.length();
        for (String piece : middle) {
            int found = value.indexOf(piece, position);
            if (found < 0) {
                return false;
            }
            position = found + piece.length();
        }
        return value.length() - suffix.length() >= position && value.endsWith(suffix);
    }
}
