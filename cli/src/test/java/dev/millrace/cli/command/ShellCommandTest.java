package dev.millrace.cli.command;

import static dev.millrace.cli.Invocation.run;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.millrace.cli.Invocation;
import dev.millrace.cli.Shop;
import dev.millrace.cli.TypeExamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShellCommandTest {
    @TempDir
    Path directory;

    @Test
    void runsArgumentsAndFilesInOrderAndShowsTheRoute() throws IOException {
        Path schema = Files.writeString(directory.resolve("schema.sql"), "\uFEFF" + Shop.SCHEMA.replace("\n", "\r\n"));

        run("shell", "jdbc:h2:mem:", "-e", "SET MILLRACE mode = 'engine'", "-f", schema.toString(), "-e", Shop.REVENUE)
                .assertExit(0)
                .assertLine("OK, 2,000 rows changed \\(.* ms\\)")
                .assertLine("NAME  \\|  REVENUE")
                .assertLine("North \\| 12500.00")
                .assertLine("\\(4 rows, .* ms, route engine: mode is engine.*\\)");
    }

    @Test
    void printsAnyValueAsHarmlessText() {
        run("shell", "jdbc:millrace:h2:mem:", "-e", """
                SELECT NULL a, X'00ff' b, CHAR(27) || '[2J' c, 'x' || CHAR(10) || 'y' d, '漢字' e, 1 f;
                SELECT X FROM SYSTEM_RANGE(1, 2500)""")
                .assertExit(0)
                .assertLine("A    \\| B       \\| C       \\| D \\| E    \\| F")
                .assertLine("NULL \\| X'00ff' \\| \\\\x1b\\[2J \\| x \\| 漢字 \\| 1")
                .assertLine(" +\\| +\\| +\\| y \\| +\\|")
                .assertLine("2500")
                .assertLine("\\(2,500 rows, .*");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = TypeExamples.CSV)
    void printsEveryTypeAloneAndNested(String type, String value, String text, boolean quoted) {
        String element = quoted ? "'" + text.replace("'", "''") + "'" : text;
        String cast = "CAST(" + value + " AS " + type + ")";
        String query =
                "SELECT %s v, CAST(NULL AS %s) n; SELECT ARRAY[%1$s, NULL]; SELECT ROW(1, ARRAY[ROW(%1$s, NULL)])"
                        .formatted(cast, type);

        run("shell", "jdbc:h2:mem:", "-e", query)
                .assertExit(0)
                .assertLine(" *" + Pattern.quote(text) + " +\\| NULL")
                .assertLine(Pattern.quote("[" + element + ", NULL]"))
                .assertLine(Pattern.quote("ROW (1, [ROW (" + element + ", NULL)])"));
    }

    @Test
    void scriptStopsAtItsFirstError() throws SQLException {
        try (Shop shop = new Shop()) {
            run("shell", shop.url(), "-e", "SELECT 1;\nSELECT * FROM nosuch;\nDELETE FROM region")
                    .assertExit(1)
                    .assertError("-e, line 2: Table \"NOSUCH\" not found");
            run("shell", shop.url(), "-e", "DELETE FROM region", "-e", "SELECT 'a")
                    .assertExit(2)
                    .assertError("never closed");
            run("shell", shop.url(), "-e", "DELETE FROM region WHERE name <> 'S\uFFFDd'")
                    .assertExit(2)
                    .assertError("locale");
            run("shell", shop.url(), "-e", "BEGIN; DELETE FROM region")
                    .assertExit(1)
                    .assertError("rolled back");

            assertEquals(List.of("4"), shop.values("SELECT COUNT(*) FROM region"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:h2:%s/shpo                     | add --create
            jdbc:millrace:h2:file:%s/new/shop   | There is no database
            jdbc:h2:%s/shop;ifexists=false      | There is no database
            jdbc:h2:%s/shop;AUTO_SERVER=TRUE    | There is no database
            jdbc:h2:%s/shop.mv.db               | That file does not exist
            jdbc:h2:shop;PASSWORD=hunter2       | Start the path with ./
            jdbc:sqlite:%s/x;PASSWORD=hunter2   | must start with jdbc:h2:
            jdbc:h2:mem:;millrace.mood=off      | mood
            """)
    void badUrlIsExplainedAndCreatesNothing(String url, String message) throws IOException {
        Invocation shell = run("shell", url.formatted(directory), "-e", "SELECT 1");

        shell.assertExit(2).assertError(message);
        assertFalse(shell.err().contains("hunter2"), shell.err());
        try (Stream<Path> files = Files.list(directory)) {
            assertEquals(List.of(), files.toList());
        }
    }

    @Test
    void passwordComesFromTheEnvironmentAndSqlFromAPipe() throws Exception {
        String url = "jdbc:h2:" + directory.resolve("locked");
        run("shell", url + ";PASSWORD=hunter2", "-u", "ann", "--create", "-e", "SHUTDOWN COMPACT")
                .assertExit(0);

        Invocation.fork(
                        Map.of("MILLRACE_PASSWORD", "hunter2", "LC_ALL", "C"),
                        "SELECT CURRENT_USER, 'é'",
                        "shell",
                        url,
                        "--user",
                        "ann")
                .assertExit(0)
                .assertLine("ANN +\\| é");
        Invocation.fork(Map.of(), "", "shell", url, "--user", "ann")
                .assertExit(2)
                .assertLine("millrace: Wrong user name or password .* MILLRACE_PASSWORD.");
    }

    @Test
    void errorsShowNoPassword() {
        run("shell", "jdbc:h2:mem:", "--password", "x").assertExit(2).assertError("MILLRACE_PASSWORD");
        for (Invocation shell : List.of(
                run("shell", "jdbc:h2:mem:", "-e", "CREATE USR ann PASSWORD 'hunter2'"),
                run("shell", "jdbc:h2:mem:", "jdbc:h2:./x;PASSWORD=hunter2"))) {
            shell.assertError("***");
            assertFalse(shell.err().contains("hunter2"), shell.err());
        }
    }
}
