package dev.millrace.executor.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.vector.Text;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What kernels do to Latin-1 bytes, against what Java does to strings. */
class TextBytesTest {
    private static final List<String> REGEX_PIECES = List.of(
            "a b A . \\d \\w \\. \\$ [ab] [^a] [^] [a-c1] \u00e9 * + ? {2} {0,2} {1,} {0} ^ $ | ( ) ]".split(" ", -1));

    @Test
    void theAutomatonFindsWhatJavaFinds() {
        Random random = new Random(15);
        int compared = 0;
        for (int round = 0; round < 6000; round++) {
            String expression = (round % 3 == 0 ? "^" : "")
                    + random.ints(random.nextInt(6), 0, REGEX_PIECES.size())
                            .mapToObj(REGEX_PIECES::get)
                            .collect(Collectors.joining())
                    + (round % 4 == 0 ? "$" : "");
            Pattern pattern;
            try {
                pattern = Pattern.compile(
                        expression, round % 2 == 0 ? 0 : Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
            } catch (PatternSyntaxException invalid) {
                continue;
            }
            RegexAutomaton automaton = RegexAutomaton.of(pattern);
            for (int trial = 0; automaton != null && trial < 20; trial++) {
                StringBuilder text = new StringBuilder();
                random.ints(random.nextInt(5), 0, 10).forEach(index -> text.append("aabA1.$\n\u00c9c".charAt(index)));
                TextCursor cursor = new TextCursor(text.toString());
                if (automaton.appliesTo(cursor)) {
                    assertEquals(pattern.matcher(text).find(), automaton.occursIn(cursor), expression + " in " + text);
                    compared++;
                }
            }
        }
        assertTrue(compared > 20_000, compared + " compared");
    }

    @Test
    void everyCharacterChangesCaseAsInJavaOrIsDeclined() {
        int declined = 0;
        for (char character = 0; character < 256; character++) {
            String text = "aZ" + character;
            for (char first : new char[] {'a', 'A'}) {
                byte[] flipped = new byte[2 * Text.PADDING];
                if (Words.flipCase(new TextCursor(text).bytes(), 0, text.length(), first, flipped, 0)) {
                    assertEquals(
                            first == 'a' ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT),
                            new String(flipped, 0, text.length(), StandardCharsets.ISO_8859_1));
                } else {
                    declined++;
                }
            }
        }
        assertEquals(4, declined);
    }
}
