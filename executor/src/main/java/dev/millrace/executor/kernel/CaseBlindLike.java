package dev.millrace.executor.kernel;

import org.jspecify.annotations.Nullable;

/**
 * ILIKE, as LIKE in lower case. H2 has several ways to compare letters, depending on the pattern. They disagree on a few,
 * such as the dotless i, which are left to it.
 */
final class CaseBlindLike {
    private static final int ASCII_END = 128;

    private CaseBlindLike() {}

    static @Nullable Kernel of(CallSite site) {
        Object given = site.arity() > 2 ? site.constant(2) : "\\";
        if (!(site.constant(1) instanceof String pattern)
                || !(given instanceof String escape)
                || escape.length() > 1
                || LikeMatcher.of(pattern, escape).isEmpty()
                || !pattern.chars().allMatch(letter -> isRegular((char) letter))) {
            return null;
        }
        LikeMatcher matcher = LikeMatcher.of(fold(pattern), "").orElseThrow();
        return TextKernel.toNumber(row -> matcher.matches(fold(row.text(0))) ? 1 : 0)
                .create(site);
    }

    private static String fold(String text) {
        char[] letters = text.toCharArray();
        for (int index = 0; index < letters.length; index++) {
            if (!isRegular(letters[index])) {
                throw new TextRow.Declined();
            }
            letters[index] = Character.toLowerCase(letters[index]);
        }
        return new String(letters);
    }

    /** Whether it has no case, or is one of a pair that map to each other. */
    private static boolean isRegular(char letter) {
        if (letter < ASCII_END) {
            return true;
        }
        char lower = Character.toLowerCase(letter);
        char upper = Character.toUpperCase(letter);
        return (letter == lower || letter == upper)
                && Character.toLowerCase(upper) == lower
                && Character.toUpperCase(lower) == upper
                && !Character.isSurrogate(letter);
    }
}
