package dev.millrace.cli.shell;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.cli.Shop;
import dev.millrace.cli.database.UserDatabase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class PromptTest {
    private static final String UP = "\u0010";

    @TempDir
    Path directory;

    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();

    @AutoClose
    private Shop shop;

    @BeforeEach
    void open() throws SQLException {
        shop = new Shop();
    }

    @Test
    void statementSpansLinesAndAnErrorEndsNothing() throws Exception {
        String shown =
                type("SELECT 'a;\rb' || '\\' x\rWHERE 1 != 2;\rSELECT nosuch;\r\\d region\r\\z\rSELECT 6 * 7;\rquit\r");

        assertShows(
                shown,
                "\nb\\\n",
                "route h2",
                "Error: Column \"NOSUCH\"",
                "CHARACTER VARYING(20)",
                "has no \\z",
                "\n42\n");
    }

    @Test
    void tabCompletesKeywordsTablesAndColumns() throws Exception {
        type("upd\treg\tr set r.na\t= 'Nord' wher\tid = 0;\r");

        assertEquals(List.of("Nord"), shop.values("SELECT name FROM region WHERE id = 0"));
    }

    @Test
    void historyOutlivesTheSessionButKeepsNoPassword() throws Exception {
        type("""
                UPDATE region SET id = id + 10;
                CREATE USER ann
                password 'hunter2';
                CREATE LINKED TABLE l('', 'url', 'ann', 'hunter2', 't');
                """.replace('\n', '\r'));
        type(UP + "\r");

        assertEquals(List.of("20"), shop.values("SELECT MIN(id) FROM region"));
        Path history = directory.resolve("history");
        assertFalse(Files.readString(history).contains("hunter2"));
        assumeTrue(history.getFileSystem().supportedFileAttributeViews().contains("posix"));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(history)));
    }

    /** The interrupt comes once the statement's thread is in the code that reads the rows, and so past all planning. */
    @ParameterizedTest
    @CsvSource({"off, org.h2.command.query.Select.queryWithoutCache", "engine, dev.millrace.executor.operator."})
    void interruptStopsTheStatementAndWhatFollowsItOnTheLine(String mode, String runningIn) throws Exception {
        String endless =
                "SET MILLRACE mode = " + mode + "; SELECT MAX(MOD(x * 7, 1001)) FROM SYSTEM_RANGE(1, 1000000000000)";
        Thread shell = Thread.currentThread();
        try (Terminal terminal = terminal(endless + "; DELETE FROM region;\rSELECT 6 * 7;\r")) {
            ExecutorService user = Executors.newSingleThreadExecutor();
            Future<?> interrupts = user.submit(() -> {
                while (Stream.of(shell.getStackTrace())
                        .noneMatch(
                                frame -> (frame.getClassName() + "." + frame.getMethodName()).startsWith(runningIn))) {
                    Thread.sleep(10);
                }
                terminal.raise(Terminal.Signal.INT);
                return null;
            });
            try {
                assertShows(run(terminal), "Error: Statement was canceled", "\n42\n");
                interrupts.get();
            } finally {
                user.shutdownNow();
            }
        }
        assertEquals(List.of("4"), shop.values("SELECT COUNT(*) FROM region"));
    }

    private static void assertShows(String shown, String... parts) {
        for (String part : parts) {
            assertTrue(shown.contains(part), part + " in\n" + shown);
        }
    }

    private String type(String keys) throws Exception {
        try (Terminal terminal = terminal(keys)) {
            return run(terminal);
        }
    }

    private Terminal terminal(String keys) throws IOException {
        InputStream keyboard = new ByteArrayInputStream(keys.getBytes(StandardCharsets.UTF_8));
        Terminal terminal = new DumbTerminal("test", "ansi", keyboard, screen, StandardCharsets.UTF_8);
        terminal.setSize(Size.of(120, 40));
        return terminal;
    }

    private String run(Terminal terminal) throws Exception {
        try (UserDatabase database = shop.open(UserDatabase.Access.WRITE)) {
            new Prompt(database, terminal, directory.resolve("history")).run();
        }
        return screen.toString(StandardCharsets.UTF_8).replace("\r", "");
    }
}
