package dev.millrace.executor.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.planner.expression.Lists;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Text with equal hash codes is easy to come by, and must not make a load quadratic. */
class CollidingStringsTest {
    @Test
    void dictionaryRefusesThemAndKeepsWhatItHas() {
        List<String> colliding = List.of("");
        for (int pairs = 0; pairs < 11; pairs++) {
            colliding = Lists.concat(Lists.map(colliding, "Aa"::concat), Lists.map(colliding, "BB"::concat));
        }
        StringDictionary dictionary = new StringDictionary();
        assertArrayEquals(new int[] {1, 2, 3}, dictionary.addAll(colliding.subList(0, 3)));
        assertNull(dictionary.addAll(colliding));
        assertTrue(dictionary.size() < colliding.size() / 2);
        for (int code = 1; code < dictionary.size(); code++) {
            assertEquals(code, dictionary.codeOf(colliding.get(code - 1), dictionary.size()));
        }
    }
}
