package dev.millrace.tests.differential;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Keys that make a grouping collect its rows, index an array, hash, and change between these. */
class GroupingTest {
    private static final List<String> KEYS = List.of(
            "scattered",
            "scattered, few",
            "dense",
            "drifting",
            "jumping",
            "word",
            "padded",
            "phrase",
            "word, dense",
            "token",
            "amount",
            "huge",
            "CASE WHEN id < 1000 THEN scattered ELSE few END",
            "CASE WHEN id < 1000 THEN few ELSE scattered END",
            "CASE WHEN few = 1 THEN '' ELSE word END");

    @Test
    void groupsAreH2sWhateverFindsThem() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.SMALL_PARALLEL, """
                CREATE TABLE t (id INT PRIMARY KEY, few INT, scattered BIGINT, dense INT, drifting INT, jumping BIGINT,
                    word VARCHAR, padded CHAR(6), phrase VARCHAR, token UUID, amount DECIMAL(9, 2), huge DECIMAL(30))
                AS SELECT X, MOD(X, 3), NULLIF(MOD(X * X, 2003), 4) * 10000000019, NULLIF(MOD(X * 37, 701), 5), X / 5 + MOD(X, 7),
                    CASE WHEN MOD(X, 900) = 0 THEN X * 100000000 ELSE MOD(X * 13, 90) END, 'w' || NULLIF(MOD(X * 7, 311), 9),
                    'p' || MOD(X, 50), 'long phrase ' || NULLIF(MOD(X * 11, 2100), 0), CAST(HASH('MD5', '' || MOD(X, 1900)) AS UUID),
                    MOD(X * 91, 2200) / 4.0, MOD(X * 17, 2000) * 10000000000000000000000
                FROM SYSTEM_RANGE(1, 3000)""")) {
            for (String keys : KEYS) {
                database.assertSameInEngine(
                        "SELECT %s, COUNT(*), SUM(amount), MIN(word), MAX(dense) FROM t GROUP BY %1$s".formatted(keys));
                database.assertSameInEngine("SELECT MEDIAN(id) FROM t GROUP BY " + keys);
                database.assertSameInEngine(
                        "SELECT SUM(id * n) FROM (SELECT id, COUNT(*) OVER (PARTITION BY %s) n FROM t)"
                                .formatted(keys));
                database.assertSameInEngine(
                        "SELECT few, SUM(id), COUNT(DISTINCT (%s)) FROM t GROUP BY few".formatted(keys));
            }
        }
    }
}
