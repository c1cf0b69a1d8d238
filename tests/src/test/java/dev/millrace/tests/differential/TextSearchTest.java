package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** LIKE on strings that are stored as bytes matches as H2's does, also where a piece spans two neighbours. */
class TextSearchTest {
    private static final String LETTERS = "aab\u00e9\u0000";

    private final Random random = new Random(5);

    @Test
    void inMemory() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.SMALL_PARALLEL)) {
            searchAndWrite(database);
        }
    }

    @Test
    void onFile(@TempDir Path directory) throws SQLException {
        try (TestDatabase database = TestDatabase.onFile(directory, EngineVariant.SMALL_PARALLEL)) {
            searchAndWrite(database);
        }
    }

    private void searchAndWrite(TestDatabase database) throws SQLException {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR)");
        for (int id = 0; id < 600; id++) {
            write(database, id, randomString());
        }
        for (int round = 0; round < 120; round++) {
            String pattern =
                    word(2) + "%" + word(4) + (round % 2 == 0 ? "%" : "") + word(2) + (round % 3 == 0 ? "" : "%");
            String test = (round % 5 == 0 ? "s NOT LIKE '" : "s LIKE '") + (round == 7 ? "%\u20ac%" : pattern) + "'";
            database.assertSameInEngine("SELECT id, s FROM t WHERE " + (round % 4 == 0 ? "id > 300 AND " : "") + test);
            write(database, random.nextInt(700), round == 100 ? "a\u20acb" : randomString());
            database.execute("DELETE FROM t WHERE id = " + random.nextInt(700));
        }
        List<String> encodings = new ArrayList<>();
        try (ResultSet cache = database.millrace().createStatement().executeQuery("SHOW MILLRACE CACHE")) {
            while (cache.next()) {
                encodings.add(cache.getString("ENCODING"));
            }
        }
        assertTrue(encodings.toString().contains("text"), encodings.toString());
    }

    private static void write(TestDatabase database, int id, String value) throws SQLException {
        try (PreparedStatement merge = database.h2().prepareStatement("MERGE INTO t VALUES (?, ?)")) {
            merge.setInt(1, id);
            merge.setString(2, value);
            merge.execute();
        }
    }

    private String randomString() {
        return random.nextInt(12) == 0 ? null : word(24);
    }

    private String word(int longest) {
        return random.ints(random.nextInt(longest + 1), 0, LETTERS.length())
                .mapToObj(letter -> LETTERS.substring(letter, letter + 1))
                .collect(Collectors.joining());
    }
}
