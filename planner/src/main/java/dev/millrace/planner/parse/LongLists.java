package dev.millrace.planner.parse;

import dev.millrace.planner.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Takes long IN lists of constants past JSqlParser, which needs some 10 µs for each item and cannot be interrupted. The
 * parser sees one placeholder in their place.
 */
final class LongLists {
    private static final int SHORTEST = 32;
    private static final int KEPT = 2;

    private LongLists() {}

    /** The pieces of a {@link NormalizedText} that were between the commas. */
    record Items(List<String> pieces) {}

    static List<String> shortened(List<String> pieces, Vocabulary vocabulary) {
        List<String> result = new ArrayList<>();
        for (int index = 0; index < pieces.size(); index++) {
            boolean opens = index >= 2
                    && pieces.get(index - 1).equals("(")
                    && pieces.get(index - 2).equals("IN");
            List<String> items = opens ? itemsFrom(pieces, index) : List.of();
            if (items.size() < SHORTEST) {
                result.add(pieces.get(index));
            } else {
                result.add(vocabulary.addList(new Items(items)));
                index += 2 * items.size() - 2;
            }
        }
        return result;
    }

    /**
     * The statement with only the first items of each such list, whose numbers and strings are plain tokens that
     * cannot change how the rest is read. Nothing if it has no such list.
     */
    static Optional<String> abridged(String sql, TokenList tokens) {
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (int index = 0; index < tokens.size(); index++) {
            if (tokens.get(index).is("IN") && tokens.get(index + 1).is("(")) {
                List<Integer> ends = itemEnds(tokens, index + 2);
                if (ends.size() >= SHORTEST) {
                    text.append(sql, copied, tokens.get(ends.get(KEPT - 1)).start());
                    index = ends.get(ends.size() - 1);
                    copied = tokens.get(index).start();
                }
            }
        }
        return copied == 0
                ? Optional.empty()
                : Optional.of(text.append(sql, copied, sql.length()).toString());
    }

    /** The positions of the commas and of the closing parenthesis; none unless all items are constants. */
    private static List<Integer> itemEnds(TokenList tokens, int start) {
        List<Integer> ends = new ArrayList<>();
        for (int index = start; ; index++) {
            int end = constantEnd(tokens, index);
            if (end == index || !(tokens.get(end).is(",") || tokens.get(end).is(")"))) {
                return List.of();
            }
            ends.add(end);
            if (tokens.get(end).is(")")) {
                return ends;
            }
            index = end;
        }
    }

    /** A numbered parameter does not count, as H2 allows no gap in the numbers. */
    private static int constantEnd(TokenList tokens, int start) {
        int digits = tokens.get(start).is("-") ? start + 1 : start;
        if (tokens.get(digits).kind() == Token.Kind.NUMBER) {
            return digits + 1;
        }
        Token token = tokens.get(start);
        return token.kind() == Token.Kind.PARAMETER && token.text().equals("?") ? start + 1 : tokens.literalEnd(start);
    }

    /** Empty unless only constants follow, up to the closing parenthesis. */
    private static List<String> itemsFrom(List<String> pieces, int start) {
        List<String> items = new ArrayList<>();
        for (int index = start; index + 1 < pieces.size() && isConstant(pieces.get(index)); index += 2) {
            items.add(pieces.get(index));
            if (!pieces.get(index + 1).equals(",")) {
                return pieces.get(index + 1).equals(")") ? items : List.of();
            }
        }
        return List.of();
    }

    private static boolean isConstant(String piece) {
        return piece.charAt(0) == '\'' || piece.charAt(0) == '?' || Character.isDigit(piece.charAt(0));
    }
}
