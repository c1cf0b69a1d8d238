package dev.millrace.cli.command;

import static dev.millrace.cli.Invocation.run;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.cli.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainCommandTest {
    @TempDir
    Path directory;

    @AutoClose
    private Shop shop;

    @BeforeEach
    void open() throws SQLException {
        shop = new Shop();
    }

    @Test
    void printsThePlanOfAnArgumentOrAFile() throws IOException {
        Path file = Files.writeString(directory.resolve("q.sql"), "\uFEFF-- Revenue\r\n" + Shop.REVENUE + ";\r\n");

        String fromArgument = run("explain", shop.engineUrl(), Shop.REVENUE + ";")
                .assertExit(0)
                .assertLine("Route: engine")
                .assertLine(".*Scan orders.*")
                .out();

        assertEquals(
                fromArgument,
                run("explain", shop.engineUrl(), "-f", file.toString()).out());
        assertEquals(
                fromArgument,
                run("explain", shop.engineUrl(), "-- Revenue\n" + Shop.REVENUE).out());
    }

    @Test
    void pageHasActualFiguresUnlessDeclinedAndNoPassword() throws IOException {
        Path page = directory.resolve("plan.html");
        String url = "jdbc:h2:mem:;PASSWORD=hunter2;millrace.mode=engine;INIT=CREATE TABLE t(a INT)";

        run("explain", url, "SELECT SUM(a) FROM t", "--html", page.toString()).assertExit(0);
        assertTrue(Files.readString(page).contains("\"analysis\":{"));
        assertTrue(Files.readString(page).contains("Copyright 2010-2023 Mike Bostock"));
        assertFalse(Files.readString(page).contains("hunter2"));

        run("explain", url, "SELECT SUM(a) FROM t", "--html", page.toString(), "--no-analyze")
                .assertExit(0);
        assertFalse(Files.readString(page).contains("\"analysis\":{"));
    }

    @Test
    void queryWithSideEffectsIsNotRun() throws SQLException {
        shop.execute("CREATE SEQUENCE s");

        run("explain", shop.url(), "--analyze", "SELECT NEXT VALUE FOR s")
                .assertExit(0)
                .assertLine("Route: h2")
                .assertError("not run, because it advances a sequence");

        assertEquals(List.of("1"), shop.values("VALUES NEXT VALUE FOR s"));
    }

    @Test
    void capLeavesTheEstimates() {
        run("explain", shop.url(), "--analyze", "--cap=1", Shop.ENDLESS)
                .assertExit(0)
                .assertLine("Route: h2")
                .assertError("stopped after 1 s");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1; DELETE FROM region | 2 | has 2 statements
            DELETE FROM region           | 2 | is not a query
            queries.sql                  | 2 | A file is given with -f
            SELECT * FROM nosuch         | 1 | Table "NOSUCH" not found
            """)
    void mistakesAreNamedAndWriteNoPage(String sql, int exitCode, String message) {
        Path page = directory.resolve("plan.html");

        run("explain", shop.url(), sql, "--html", page.toString())
                .assertExit(exitCode)
                .assertError(message);

        assertFalse(Files.exists(page));
    }
}
