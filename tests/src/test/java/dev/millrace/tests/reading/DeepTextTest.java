package dev.millrace.tests.reading;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The parentheses that the round trip adds do not make a text near the limits overflow the stack. */
class DeepTextTest {

    @AutoClose
    private final TestDatabase database =
            TestDatabase.inMemory(EngineVariant.DEFAULT, "CREATE TABLE t (id INT PRIMARY KEY, a INT) AS VALUES (1, 1)");

    DeepTextTest() throws SQLException {}

    static Stream<Named<String>> texts() {
        return Stream.of(
                Named.of("sum", "SELECT a" + " + a - 1".repeat(120) + " AS s FROM t"),
                Named.of("parentheses", "SELECT " + "(a + 1 * ".repeat(99) + "a" + ")".repeat(99) + " AS s FROM t"),
                Named.of(
                        "logic",
                        "SELECT id FROM t WHERE " + "(a = 2 OR a > 0 AND ".repeat(99) + "a = 1" + ")".repeat(99)),
                Named.of("ORs", "SELECT id FROM t WHERE a = 0" + terms(3000, term -> " OR a = " + term)),
                Named.of(
                        "joins",
                        "SELECT COUNT(*) FROM t"
                                + terms(60, term -> " LEFT JOIN t j%d ON j%<d.id = t.a".formatted(term))),
                Named.of("unions", "SELECT a FROM t" + " UNION ALL SELECT id FROM t".repeat(500)));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void runsInTheEngine(String sql) throws SQLException {
        database.assertSameInEngine(sql);
    }

    private static String terms(int count, IntFunction<String> term) {
        return IntStream.rangeClosed(1, count).mapToObj(term).collect(Collectors.joining());
    }
}
