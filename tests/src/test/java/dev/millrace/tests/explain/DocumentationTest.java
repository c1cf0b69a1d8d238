package dev.millrace.tests.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the {@code sql} blocks of each page, in order, on the tables of docs/shop.sql and of the page's script under
 * this module's resources, if it has one. A {@code text} block straight after one must be what its last statement
 * returns, apart from the figures. With -Ddocs.regenerate=true it is rewritten instead.
 */
class DocumentationTest {
    static final Path DOCS = Path.of("..", "docs");

    private static final Pattern EXAMPLE = Pattern.compile("(?s)```sql\n(.*?)```\n(?:\n```text\n(.*?)```\n)?");
    private static final Pattern FIGURE =
            Pattern.compile("loading took [\\d,.]+ m?s(, )?|\\d[\\d,.]*( m?s| [KMG]?B|%)?|[\\s|]+");

    static Stream<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>();
        try (Stream<Path> files = Files.list(DOCS)) {
            for (Path page : Lists.append(files.sorted().toList(), Path.of("..", "README.md"))) {
                if (page.toString().endsWith(".md")
                        && EXAMPLE.matcher(read(page)).find()) {
                    pages.add(page);
                }
            }
        }
        return pages.stream();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void examplesRunAndPrintWhatThePageShows(Path page) throws Exception {
        String text = read(page);
        StringBuilder regenerated = new StringBuilder();
        int copied = 0;
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT, read(DOCS.resolve("shop.sql")))) {
            Path setup = Path.of(
                    "src/test/resources/docs", page.getFileName().toString().replace(".md", ".sql"));
            if (Files.exists(setup)) {
                database.execute(read(setup));
            }
            Connection millrace = database.connect(";millrace.mode=auto");
            for (MatchResult example : EXAMPLE.matcher(text).results().toList()) {
                String output = "";
                for (String statement : statements(example.group(1))) {
                    output = run(millrace, statement);
                }
                if (example.group(2) != null && Boolean.getBoolean("docs.regenerate")) {
                    regenerated.append(text, copied, example.start(2)).append(output);
                    copied = example.end(2);
                } else if (example.group(2) != null) {
                    assertEquals(
                            withoutFigures(example.group(2)),
                            withoutFigures(output),
                            "run with -Ddocs.regenerate=true if this is right:\n" + output);
                }
            }
        }
        if (copied > 0) {
            Files.writeString(page, regenerated.append(text, copied, text.length()));
        }
    }

    /** A statement with parameters is only prepared. */
    private static String run(Connection millrace, String sql) throws SQLException {
        try (PreparedStatement statement = millrace.prepareStatement(sql)) {
            if (statement.getParameterMetaData().getParameterCount() > 0 || !statement.execute()) {
                return "";
            }
            ResultSet result = statement.getResultSet();
            String output = result.getMetaData().getColumnCount() == 1
                    ? String.join("\n", Sql.firstColumn(result)).stripTrailing() + "\n"
                    : table(result);
            assertFalse(output.contains("internal error"), output);
            return output;
        }
    }

    private static String table(ResultSet result) throws SQLException {
        List<List<String>> columns = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            columns.add(new ArrayList<>(List.of(result.getMetaData().getColumnLabel(column))));
        }
        while (result.next()) {
            for (int column = 0; column < columns.size(); column++) {
                columns.get(column).add(String.valueOf(result.getString(column + 1)));
            }
        }
        String format = columns.stream()
                .map(cells ->
                        "%-" + cells.stream().mapToInt(String::length).max().orElseThrow() + "s")
                .collect(Collectors.joining("  "));
        return IntStream.range(0, columns.get(0).size())
                .mapToObj(row ->
                        format.formatted(columns.stream()
                                                .map(cells -> cells.get(row))
                                                .toArray())
                                        .stripTrailing() + "\n")
                .collect(Collectors.joining());
    }

    private static List<String> statements(String block) {
        List<String> statements = new ArrayList<>();
        int start = 0;
        for (Token token : Lists.filter(Lexer.tokenize(block), token -> token.is(";"))) {
            statements.add(block.substring(start, token.start()));
            start = token.start() + 1;
        }
        statements.add(block.substring(start));
        return Lists.filter(statements, statement -> !Lexer.tokenize(statement).isEmpty());
    }

    private static String withoutFigures(String output) {
        return FIGURE.matcher(output).replaceAll("");
    }

    private static String read(Path file) throws IOException {
        return Files.readString(file).replace("\r\n", "\n");
    }
}
