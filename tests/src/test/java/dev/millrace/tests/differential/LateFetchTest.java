package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns that only the final rows need are fetched by row key, and never enter the column store. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class LateFetchTest {
    private TestDatabase database;

    @BeforeAll
    void create(@TempDir Path directory) throws SQLException {
        database = TestDatabase.onFile(directory, EngineVariant.SMALL_PARALLEL);
        database.execute(
                "CREATE TABLE post (id BIGINT PRIMARY KEY, author INT, score INT, title VARCHAR, price NUMERIC(9, 2), meta JSON, body CLOB)",
                """
                INSERT INTO post SELECT 3 * X - 500, MOD(X, 3), MOD(X * 37, 3001), NULLIF('title ' || MOD(X, 9), 'title 4'),
                    X / 7.0, JSON_ARRAY(X), REPEAT('w' || X, MOD(X, 60)) FROM SYSTEM_RANGE(1, 3000)""",
                "CREATE TABLE vote (post BIGINT, weight INT, remark CLOB) AS SELECT MOD(X, 900), X, 'r' || X FROM SYSTEM_RANGE(1, 1500)",
                "CHECKPOINT");
    }

    @AfterAll
    void close() throws SQLException {
        database.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SCORE | SELECT * FROM post ORDER BY score DESC LIMIT 20 OFFSET 2000
            SCORE | SELECT title, meta, price FROM post ORDER BY score LIMIT 5
            SCORE | SELECT title AS a, title AS b, LEFT(body, 5), price + 1 FROM post ORDER BY score LIMIT 5
            BODY:TEXT SCORE | SELECT * FROM post WHERE body LIKE '%w17%' ORDER BY score LIMIT 5
            SCORE | SELECT title, body FROM post WHERE score < 9
            ID POST WEIGHT | SELECT * FROM vote v JOIN post p ON p.id = v.post ORDER BY v.weight LIMIT 9
            ID POST WEIGHT | SELECT * FROM vote v LEFT JOIN post p ON p.id = v.post ORDER BY v.weight DESC LIMIT 9
            ID POST SCORE WEIGHT | SELECT * FROM vote v RIGHT JOIN post p ON p.id = v.post ORDER BY score, weight LIMIT 9
            AUTHOR SCORE | SELECT a.title, a.body, b.body FROM post a JOIN post b ON b.score = a.author ORDER BY a.score LIMIT 9
            AUTHOR SCORE | SELECT * FROM post QUALIFY RANK() OVER (PARTITION BY author ORDER BY score) <= 2
            AUTHOR SCORE | SELECT * FROM (SELECT p.*, ROW_NUMBER() OVER (PARTITION BY author ORDER BY score) n FROM post p) WHERE n = 1
            ID POST WEIGHT | SELECT p.*, SUM(weight) s FROM vote v JOIN post p ON p.id = v.post GROUP BY p.id ORDER BY s DESC, p.id LIMIT 5
            ID POST WEIGHT | SELECT id, title, body, SUM(weight) s FROM vote JOIN post ON id = post GROUP BY id, title, body ORDER BY s LIMIT 5
            ID POST SCORE | SELECT DISTINCT p.* FROM vote v JOIN post p ON p.id = v.post ORDER BY p.score LIMIT 5
            AUTHOR TITLE | SELECT author, ANY_VALUE(title) IS NULL FROM post GROUP BY author ORDER BY author LIMIT 2
            SCORE TITLE | SELECT title FROM post ORDER BY score LIMIT 2000
            """)
    void onlyTheColumnsThatChooseTheRowsAreStored(String stored, String query) throws SQLException {
        ConnectionPair fresh = database.through(EngineVariant.SMALL_PARALLEL);
        fresh.assertSameInEngine(query.replaceFirst("SELECT", "SELECT /*+ MILLRACE(engine) */"));
        assertEquals(stored, String.join(" ", storedColumns(fresh.millrace())));
    }

    @Test
    void randomPagesHaveH2sRows() throws SQLException {
        Random random = new Random(7);
        for (int trial = 0; trial < 40; trial++) {
            String columns = Stream.generate(() -> pick(
                            random,
                            "p.title",
                            "p.body",
                            "p.meta",
                            "p.price",
                            "v.remark",
                            "p.*",
                            "LENGTH(p.body)",
                            "UPPER(v.remark)"))
                    .limit(1 + random.nextInt(3))
                    .collect(Collectors.joining(", "));
            String query =
                    "SELECT %s p.id, v.weight, %s FROM vote v %s JOIN post p ON p.id = v.post %s ORDER BY %s LIMIT %d OFFSET %d"
                            .formatted(
                                    pick(random, "", "DISTINCT"),
                                    columns,
                                    pick(random, "INNER", "LEFT"),
                                    pick(
                                            random,
                                            "",
                                            "AND p.body LIKE '%w1%'",
                                            "AND p.title IS NULL",
                                            "WHERE LENGTH(v.remark) = 4"),
                                    pick(random, "1, 2", "2 DESC", "1 DESC, 2"),
                                    1 + random.nextInt(9),
                                    random.nextInt(3) * 40);
            database.assertSameInEngine(query);
        }
    }

    @Test
    void pagesFromOneTemplateFetchTheirOwnRows() throws SQLException {
        ConnectionPair fresh = database.through(EngineVariant.SMALL_PARALLEL);
        for (int page = 0; page < 4; page++) {
            fresh.assertSameInEngine("SELECT * FROM post ORDER BY score LIMIT ? OFFSET ?", 4 + page, 10 * page);
        }
        assertEquals(Set.of("SCORE"), storedColumns(fresh.millrace()));
    }

    @Test
    void aFetchSeesOwnWritesAndNotThoseOfOthers() throws SQLException {
        String query = "SELECT * FROM post ORDER BY score, id LIMIT 6";
        try (Connection writer = database.connectToH2("");
                Connection reader = database.connect("")) {
            writer.setAutoCommit(false);
            reader.setAutoCommit(false);
            reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            Sql.execute(writer, "UPDATE post SET title = 'theirs' WHERE score = 1");
            Sql.execute(
                    reader,
                    "UPDATE post SET body = 'ours' WHERE score = 2",
                    "INSERT INTO post (id, score) VALUES (0, 0)");
            ConnectionPair.inOneSession(reader).assertSameInEngine(query);
            reader.rollback();
            writer.rollback();
        }
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Set<String> storedColumns(Connection millrace) throws SQLException {
        Set<String> names = new TreeSet<>();
        try (Statement statement = millrace.createStatement();
                ResultSet cache = statement.executeQuery("SHOW MILLRACE CACHE")) {
            while (cache.next()) {
                names.add(cache.getString("COLUMN_NAME"));
            }
        }
        names.remove("_ROWID_");
        return names;
    }
}
