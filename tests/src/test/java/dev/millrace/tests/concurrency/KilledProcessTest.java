package dev.millrace.tests.concurrency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.concurrency.Bank.Totals;
import dev.millrace.tests.harness.ChildJvm;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A process that is killed in the middle of writes and engine queries leaves a database that plain H2 opens whole. */
class KilledProcessTest {
    private static final String COMMITS = "commits ";
    private static final int KILLS = Integer.getInteger("stress.kills", 1);

    @Test
    void plainH2FindsEveryCommitAndNothingElse(@TempDir Path directory) throws Exception {
        for (int kill = 0; kill < KILLS; kill++) {
            Path data = Files.createDirectory(directory.resolve("run" + kill));
            String location = data.resolve("bank") + ";TRACE_LEVEL_FILE=0";
            List<String> schema;
            try (Connection h2 = DriverManager.getConnection("jdbc:h2:" + location)) {
                Bank.create(h2);
                schema = schema(h2);
            }
            long commits = runAndKill(location, 10 + kill);
            try (Stream<Path> files = Files.list(data)) {
                assertEquals(List.of(data.resolve("bank.mv.db")), files.toList());
            }
            try (Connection h2 = DriverManager.getConnection("jdbc:h2:" + location + ";IFEXISTS=TRUE")) {
                Totals totals = Totals.query(h2);
                assertEquals(totals.paid(), totals.received());
                assertEquals(totals.paid(), totals.journalled());
                assertTrue(totals.received().get(0) >= commits, totals + " after " + commits + " commits");

                assertEquals(schema, schema(h2));
            }
        }
    }

    /** The process to kill. It reports the finished commits after each engine query that saw new ones. */
    public static void main(String[] arguments) throws Throwable {
        // Without a delay, H2 has written a commit to the file when it returns.
        String url = "jdbc:millrace:h2:" + arguments[0] + ";WRITE_DELAY=0;millrace.mode=engine";
        Bank bank = new Bank();
        Crowd crowd = new Crowd();
        crowd.add("teller", new Teller(bank, DriverManager.getConnection(url), 0, 1)::transact);
        Connection reader = DriverManager.getConnection(url);
        AtomicLong reported = new AtomicLong();
        crowd.add("reader", () -> {
            long commits = bank.finishedCommits()[0];
            bank.checkCommitted(Totals.query(reader), 0, commits);
            Routing.last(reader).assertEngine("the totals");
            if (reported.getAndSet(commits) != commits) {
                System.out.println(COMMITS + commits);
            }
        });
        // Printing fails once the test is gone, and this process must not outlive it.
        crowd.runUntil(System.out::checkError);
    }

    /** The last number of commits that the process reported. */
    private static long runAndKill(String location, int reports) throws IOException, InterruptedException {
        Process process = ChildJvm.start(KilledProcessTest.class, List.of("-Xmx256m"), location);
        try (BufferedReader output = process.inputReader(UTF_8)) {
            StringBuilder other = new StringBuilder();
            int seen = 0;
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (!line.startsWith(COMMITS)) {
                    other.append(line).append('\n');
                } else if (++seen == reports) {
                    process.destroyForcibly();
                    return Long.parseLong(line.substring(COMMITS.length()));
                }
            }
            throw new AssertionError("the process ended by itself:\n" + other);
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    private static List<String> schema(Connection h2) throws SQLException {
        return Sql.firstColumn(h2, "SCRIPT NODATA NOPASSWORDS NOSETTINGS").stream()
                .filter(statement -> !statement.startsWith("--"))
                .map(statement -> statement.replaceAll(" (SELECTIVITY|RESTART WITH) \\d+", ""))
                .sorted()
                .toList();
    }
}
