package dev.millrace.tests.memory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Temporary files are private, unreadable, and gone however a query ends. */
class TemporaryFilesTest {
    private static final long MEMORY = 320 << 10;
    private static final int ROWS = 5000;
    private static final String SECRET = "confidential";
    private static final String SORT = "SELECT id, s FROM t ORDER BY s DESC";
    private static final Path OPEN_FILES = Path.of("/proc/self/fd");

    private final Path directory;

    @AutoClose
    private final TightDatabase tight;

    private final Connection millrace;

    TemporaryFilesTest(@TempDir Path directory) throws SQLException {
        this.directory = directory;
        tight = new TightDatabase(TestDatabase.newMemoryLocation(), directory);
        millrace = tight.database.millrace();
        fill(tight);
    }

    @Test
    void resultKeepsItsFileUntilItIsClosed() throws SQLException {
        try (Statement statement =
                millrace.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)) {
            ResultSet result = statement.executeQuery("SELECT id, s FROM t");
            assertTrue(result.last());
            assertEquals(ROWS, result.getInt(1));
            assertFalse(result.next());
            assertTrue(result.absolute(1234));
            assertEquals(SECRET + 1234, result.getString(2));
            assertEquals(1, tight.disk.openFiles());

            statement.executeQuery(SORT);
            assertEquals(1, tight.disk.openFiles());
        }
        tight.assertNothingIsHeld();
    }

    @Test
    void forwardOnlyResultLosesItsFileAtItsEnd() throws SQLException {
        ResultSet result = millrace.createStatement().executeQuery(SORT);
        assertEquals(1, tight.disk.openFiles());
        assertEquals(ROWS, Sql.firstColumn(result).size());
        assertFalse(result.next());
        tight.assertNothingIsHeld();
    }

    @Test
    void closingTheConnectionRemovesTheFilesOfItsResults() throws SQLException {
        ResultSet result = millrace.createStatement().executeQuery(SORT);
        assertEquals(1, tight.disk.openFiles());
        millrace.close();
        tight.assertNothingIsHeld();
        assertThrows(SQLException.class, result::next);
    }

    @Test
    void shutdownRemovesTheFilesOfOpenResults() throws Exception {
        ResultSet result = millrace.createStatement().executeQuery(SORT);
        assertEquals(1, tight.disk.openFiles());
        tight.database.execute("SHUTDOWN");
        for (int attempt = 0; attempt < 500 && tight.disk.openFiles() > 0; attempt++) {
            Thread.sleep(20);
        }
        assertEquals(0, tight.disk.openFiles());
        assertThrows(SQLException.class, result::next);
    }

    /** A file without a name cannot be opened by another user, nor be left behind by a killed process. */
    @Test
    void fileHasNoNameAndGoesWithAnAbandonedResult() throws Exception {
        assumeTrue(Files.isDirectory(OPEN_FILES));
        ResultSet[] result = {millrace.createStatement().executeQuery(SORT)};
        assertEquals(0, directory.toFile().list().length);
        assertEquals(1, handles().size());
        assertEquals(
                "rw-------",
                PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(handles().get(0))));

        result[0] = null;
        for (int attempt = 0; attempt < 50 && !handles().isEmpty(); attempt++) {
            System.gc();
            Thread.sleep(20);
        }
        assertEquals(List.of(), handles());
    }

    @Test
    void cancellationRemovesTheFiles() throws SQLException {
        try (Statement statement = millrace.createStatement()) {
            tight.disk.onWrite(bytes -> assertDoesNotThrow(statement::cancel));
            assertEquals("57014", Answer.of(() -> statement.executeQuery(SORT)).sqlState());
        }
        assertTrue(tight.disk.createdFiles() > 0);
        tight.assertNothingIsHeld();
    }

    @Test
    void failureRemovesTheFiles() throws SQLException {
        tight.database.assertSameFailure("SELECT s, 1 / (id - " + ROWS + ") FROM t ORDER BY s");
        assertTrue(tight.disk.createdFiles() > 0);
        tight.assertNothingIsHeld();
    }

    /** The disk fills during each step in turn, until it is large enough. */
    @Test
    void fullDiskSendsTheQueryToH2() throws SQLException {
        String sql = "SELECT a.s, COUNT(*) FROM t a JOIN t b ON a.id = b.id + 1 GROUP BY a.s ORDER BY 1";
        tight.disk.fillAfter(0);
        Routing routing = tight.database.assertSame(sql);
        assertEquals("h2", routing.route());
        for (long bytes = 50_000; !routing.isEngine(); bytes *= 2) {
            routing.assertH2("the disk may be full", sql);
            tight.assertNothingIsHeld();
            tight.disk.fillAfter(bytes);
            routing = tight.database.assertSame(sql);
        }
    }

    @Test
    void unreadableFileSendsTheQueryToH2() throws SQLException {
        tight.disk.failReads();
        tight.database.assertSameInH2(SORT, "a temporary file failed");
        tight.assertNothingIsHeld();
    }

    @Test
    void missingDirectorySendsTheQueryToH2() throws Exception {
        Files.delete(directory);
        tight.database.assertSameInH2(SORT, "java.io.tmpdir");
        tight.assertNothingIsHeld();
    }

    @Test
    void interruptedThreadCanReadItsResult() throws SQLException {
        ResultSet result = millrace.createStatement().executeQuery(SORT);
        Thread.currentThread().interrupt();
        try {
            assertEquals(ROWS, Sql.firstColumn(result).size());
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    @Test
    void encryptedDatabaseSpillsNoPlainText(@TempDir Path home) throws SQLException {
        String location = TestDatabase.fileLocation(home) + ";CIPHER=AES;USER=sa;PASSWORD=file user";
        try (TightDatabase encrypted = new TightDatabase(location, directory)) {
            fill(encrypted);
            StringBuffer written = new StringBuffer();
            encrypted.disk.onWrite(bytes -> written.append(new String(bytes, ISO_8859_1)));
            encrypted.database.assertSameInEngine(SORT);

            assertTrue(written.length() > ROWS * SECRET.length());
            assertEquals(-1, written.indexOf(SECRET));
            // Blocks have much in common, so a key stream that was used twice would show as a repetition.
            Set<String> seen = new HashSet<>();
            for (int from = 0; from + Long.BYTES <= written.length(); from++) {
                assertTrue(seen.add(written.substring(from, from + Long.BYTES)));
            }
        }
    }

    private static void fill(TightDatabase target) throws SQLException {
        target.database.execute("CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR) AS SELECT x, '" + SECRET
                + "' || x FROM SYSTEM_RANGE(1, " + ROWS + ")");
        target.leave(MEMORY);
    }

    /** This process's handles of files in the directory. */
    private List<Path> handles() throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> all = Files.list(OPEN_FILES)) {
            for (Path handle : all.toList()) {
                if (targetOf(handle).startsWith(directory.toRealPath())) {
                    found.add(handle);
                }
            }
        }
        return found;
    }

    private static Path targetOf(Path handle) throws IOException {
        try {
            return Files.readSymbolicLink(handle);
        } catch (NoSuchFileException closedMeanwhile) {
            return handle;
        }
    }
}
