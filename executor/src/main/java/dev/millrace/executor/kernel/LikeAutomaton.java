package dev.millrace.executor.kernel;

import java.util.Arrays;
import java.util.Optional;

/**
 * Matches a LIKE pattern against a text that comes in pieces, and keeps none of it. In a state, bit n is set if the text
 * so far can end after n of the pattern's characters other than {@code %}.
 */
public final class LikeAutomaton {
    public static final long START = 1;

    private static final int LATIN_1 = 256;

    private final String characters;

    /** The places of {@code _}, and those before which there is a {@code %}. */
    private final long wildcards;

    private final long loops;
    private final long end;
    private final long[] latinPlaces = new long[LATIN_1];

    private LikeAutomaton(String characters, long wildcards, long loops) {
        this.characters = characters;
        this.wildcards = wildcards;
        this.loops = loops;
        this.end = 1L << characters.length();
        Arrays.fill(latinPlaces, wildcards);
        characters
                .chars()
                .filter(character -> character < LATIN_1)
                .forEach(character -> latinPlaces[character] = placesOf((char) character));
    }

    /** Nothing for a pattern that is invalid, or has too many characters for a state. */
    public static Optional<LikeAutomaton> of(String pattern, String escape) {
        StringBuilder characters = new StringBuilder();
        long wildcards = 0;
        long loops = 0;
        boolean escaped = false;
        for (int index = 0; index < pattern.length(); index++) {
            char character = pattern.charAt(index);
            if (!escaped && escape.indexOf(character) >= 0) {
                escaped = true;
            } else if (!escaped && character == '%') {
                loops |= 1L << characters.length();
            } else {
                wildcards |= !escaped && character == '_' ? 1L << characters.length() : 0;
                characters.append(character);
                escaped = false;
            }
        }
        return escaped || escape.length() > 1 || characters.length() >= Long.SIZE
                ? Optional.empty()
                : Optional.of(new LikeAutomaton(characters.toString(), wildcards, loops));
    }

    public long advance(long state, String piece) {
        long next = state;
        for (int index = 0; index < piece.length(); index++) {
            next = advance(next, piece.charAt(index));
        }
        return next;
    }

    boolean hasWildcards() {
        return (wildcards | loops) != 0;
    }

    boolean matches(TextCursor text) {
        long state = START;
        for (int index = 0; index < text.length() && state != 0; index++) {
            state = advance(state, text.charAt(index));
        }
        return matches(state);
    }

    private long advance(long state, char character) {
        long places = character < LATIN_1 ? latinPlaces[character] : placesOf(character);
        return ((state & places) << 1) | (state & loops);
    }

    /** Whether no further text can change the answer. */
    public boolean isDecided(long state) {
        return state == 0 || (state & end & loops) != 0;
    }

    public boolean matches(long state) {
        return (state & end) != 0;
    }

    private long placesOf(char character) {
        long places = wildcards;
        for (int place = 0; place < characters.length(); place++) {
            places |= characters.charAt(place) == character ? 1L << place : 0;
        }
        return places;
    }
}
