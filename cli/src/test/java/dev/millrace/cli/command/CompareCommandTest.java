package dev.millrace.cli.command;

import static dev.millrace.cli.Invocation.run;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.millrace.cli.Invocation;
import dev.millrace.cli.Shop;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.database.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.h2.api.Trigger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Public, so that H2 can call its function and its trigger. */
public class CompareCommandTest {
    @TempDir
    Path directory;

    private Shop shop;

    /** Does what no rollback undoes. */
    public static final class Vandal implements Trigger {
        public static int wipe(Connection connection) throws SQLException {
            try (Statement statement = connection.createStatement()) {
                statement.execute("TRUNCATE TABLE orders");
            }
            return 1;
        }

        @Override
        public void fire(Connection connection, Object[] oldRow, Object[] newRow) throws SQLException {
            try (Statement statement = connection.createStatement()) {
                statement.execute("CALL NEXT VALUE FOR s");
            }
        }
    }

    @BeforeEach
    void open() throws SQLException {
        shop = new Shop();
    }

    @AfterEach
    void close() throws SQLException {
        shop.close();
    }

    @Test
    void printsTimesRouteReasonAndVerdict() throws IOException {
        compare(shop.engineUrl(), "-- Revenue\n" + Shop.REVENUE + ";\nSELECT /*+ MILLRACE(off) */ 1;")
                .assertExit(0)
                .assertLine(" +first +first +first +warm +warm +warm")
                .assertLine(" +2 +Revenue( +\\S+ ms +\\S+ ms +\\S+x){2} +4 +engine +same")
                .assertLine(" +5 +SELECT .* 1 +h2 +same")
                .assertLine(" +total of 2 .*x")
                // A reused result would have another reason.
                .assertLine("  line 2: engine \\(mode is engine.*")
                .assertLine("  line 5: SET MILLRACE mode = 'auto'.*")
                .assertLine("Answers: 2 same.");
    }

    @Test
    void jsonKeepsFirstAndWarmRunsApart() throws IOException {
        Path file =
                Files.writeString(directory.resolve("queries.sql"), Shop.REVENUE + "; SELECT /*+ MILLRACE(off) */ 1");
        Path json = directory.resolve("times.json");

        run("compare", shop.engineUrl(), file.toString(), "--runs=1", "--json=" + json)
                .assertExit(0);

        JsonObject report = JsonParser.parseString(Files.readString(json)).getAsJsonObject();
        JsonArray statements = report.getAsJsonArray("statements");
        for (String runs : List.of("first", "warm")) {
            JsonObject pair = statements.get(0).getAsJsonObject().getAsJsonObject(runs);
            double ratio = pair.getAsJsonObject("h2").get("ms").getAsDouble()
                    / pair.getAsJsonObject("millrace").get("ms").getAsDouble();
            assertEquals(Figures.ratio(ratio), pair.get("speedup").getAsString());
            assertTrue(report.getAsJsonObject("totals").has(runs));
        }
        assertEquals(
                "-",
                statements
                        .get(1)
                        .getAsJsonObject()
                        .getAsJsonObject("first")
                        .get("speedup")
                        .getAsString());
    }

    @Test
    void wrongAnswerFailsTheCommandAndShowsTheRow() throws Exception {
        String query = "SELECT customer, SUM(total) FROM orders GROUP BY customer ORDER BY customer";
        FaultyDriver.during(
                        "FROM orders",
                        "FROM orders WHERE id <> 101",
                        () -> compare(shop.engineUrl(), query + ";\nSELECT 1"))
                .assertExit(1)
                .assertLine(" +1 .* 100 +engine +DIFFERS")
                .assertLine("  line 1: DIFFERS: row 8 is \\(8, 260.00\\) in H2, and \\(8, 247.00\\) in Millrace")
                .assertLine("Answers: 1 same, 1 DIFFERS.");
        FaultyDriver.during("SUM(total)", "SUM(nosuch)", () -> compare(shop.engineUrl(), query))
                .assertExit(1)
                .assertLine("  line 1: DIFFERS: H2 answered it, but another run failed: .*NOSUCH.*");
    }

    @Test
    void changesNothingWhateverTheFileHolds() throws Exception {
        shop.execute("""
                CREATE SEQUENCE s;
                CREATE ALIAS wipe FOR '%1$s.wipe';
                CREATE VIEW numbered AS SELECT NEXT VALUE FOR s n;
                CREATE VIEW indirect AS SELECT * FROM numbered;
                CREATE TABLE watched(a INT);
                CREATE SYNONYM other_name FOR watched;
                CREATE TRIGGER audit BEFORE SELECT ON watched CALL '%1$s'""".formatted(Vandal.class.getName()));
        Path written = directory.resolve("written");
        List<String> before = shop.values("SCRIPT NOPASSWORDS");

        Invocation compare = compare(shop.url(), """
                SELECT 1; DELETE FROM orders; DROP TABLE region; COMMIT;
                WITH gone AS (SELECT 1) DELETE FROM orders;
                SELECT * FROM OLD TABLE (DELETE FROM orders);
                select * from final /* c */ table (insert into region values (9, 'x'));
                SELECT NEXT VALUE FOR s; VALUES NEXTVAL('S'); SELECT {fn nextval('S')};
                SELECT * FROM indirect; TABLE other_name; SELECT public."WIPE" ();
                SELECT CSVWRITE('%1$s', 'SELECT 1'); SELECT FILE_WRITE(X'00', '%1$s');
                SELECT * FROM orders FOR UPDATE; SELECT @a := 1;
                EXPLAIN ANALYZE DELETE FROM orders; CALL wipe();
                CREATE USER eve PASSWORD 'hunter2';
                SELECT 'NEXTVAL(' AS nextval, 2 AS wipe -- FOR UPDATE
                """.formatted(written));

        compare.assertExit(0)
                .assertLine("Answers: 2 same, 19 skipped.")
                .assertLine("  line 6: skipped: it reads NUMBERED, which advances a sequence");
        assertEquals(before, shop.values("SCRIPT NOPASSWORDS"));
        assertFalse(Files.exists(written));
        assertFalse(compare.out().contains("hunter2"));
    }

    @Test
    void leavesADatabaseFileByteForByteAsItWas() throws Exception {
        String url = "jdbc:h2:" + directory.resolve("shop");
        run("shell", url, "--create", "-e", Shop.SCHEMA).assertExit(0);
        byte[] before = Files.readAllBytes(directory.resolve("shop.mv.db"));

        compare(url + ";millrace.mode=engine", Shop.REVENUE).assertExit(0).assertLine(".* engine +same");
        compare(url + ";INIT=DELETE FROM orders", "SELECT 1").assertExit(2).assertError("INIT");

        assertArrayEquals(before, Files.readAllBytes(directory.resolve("shop.mv.db")));
    }

    @Test
    void worksOnAServer() throws Exception {
        try (LoopbackServer server = LoopbackServer.start()) {
            String url = shop.engineUrl().replace("mem:", server.prefix() + "mem:");

            compare(url, Shop.REVENUE + "; SELECT * FROM OLD TABLE (DELETE FROM orders)")
                    .assertExit(0)
                    .assertLine(".* 4 +(engine|hybrid) +same")
                    .assertLine("Answers: 1 same, 1 skipped.");
        }
    }

    @Test
    void answersThatChangeByThemselvesAreNoDifference() throws IOException {
        compare(shop.engineUrl(), """
                SELECT RAND() FROM region;
                SELECT customer, COUNT(*), CURRENT_TIMESTAMP(9) FROM orders GROUP BY customer;
                SELECT c.name, o.id FROM orders o JOIN customer c ON c.id = o.customer ORDER BY o.total LIMIT 7""")
                .assertExit(0)
                .assertLine(" +1 .* h2 +unchecked")
                .assertLine(" +2 .* engine +same")
                .assertLine(" +3 .* engine +(same|equivalent)");
    }

    @Test
    void failingQueryIsReportedAndTheRestStillRun() throws IOException {
        compare(shop.url(), "SELECT * FROM nosuch;\nSELECT ?;\nSELECT 1;\nSELECT 1 / id FROM region")
                .assertExit(1)
                .assertLine("  line 1: FAILED: Table \"NOSUCH\" not found")
                .assertLine("  line 2: skipped: it has parameters.*")
                .assertLine("  line 4: FAILED: Division by zero.*")
                .assertLine("Answers: 1 same, 1 skipped, 2 FAILED.");
    }

    @Test
    void capTurnsATimeIntoABound() throws IOException {
        Path file = Files.writeString(directory.resolve("slow.sql"), Shop.ENDLESS);

        run("compare", shop.url(), file.toString(), "--cap", "1")
                .assertExit(0)
                .assertLine(".*( +>1,000 ms +>1,000 ms +-){2} +- +\\w+ +unchecked");
    }

    @Test
    void mistakesAreNamed() throws IOException {
        compare(shop.url(), "-- nothing\n").assertExit(2).assertError("has no statements");
        compare(shop.url(), "DELETE FROM orders").assertExit(2).assertError("has no query");
        compare(shop.url(), "SELECT 1;\nSELECT 'a").assertExit(2).assertError("line 2: a string");
        run("compare", shop.url(), "no.sql").assertExit(2).assertError("no.sql does not exist");
        run("compare", "queries.sql", shop.url()).assertExit(2).assertError("must start with jdbc:h2:");
        String file = directory.resolve("queries.sql").toString();
        run("compare", shop.url(), file, "--html", file).assertExit(2).assertError("only an .html file");
        run("compare", shop.url(), file, "--html", "no/such.html").assertExit(2).assertError("directory that exists");
    }

    private Invocation compare(String url, String script) throws IOException {
        Path file = Files.writeString(directory.resolve("queries.sql"), script);
        return run("compare", url, file.toString(), "--runs", "1");
    }
}
