package dev.millrace.tests.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.ChildJvm;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A process that is killed with temporary files open leaves none behind. */
class KilledWhileSpillingTest {
    private static final String SPILLING = "two files are open";

    @Test
    void directoryIsEmptyAfterTheKill(@TempDir Path directory) throws Exception {
        Process process = ChildJvm.start(KilledWhileSpillingTest.class, List.of("-Xmx1g"), directory.toString());
        try (BufferedReader output = process.inputReader(UTF_8)) {
            List<String> before = new ArrayList<>();
            assertTrue(output.lines().peek(before::add).anyMatch(SPILLING::equals), before::toString);
        } finally {
            process.destroyForcibly().waitFor();
        }
        try (Stream<Path> files = Files.list(directory)) {
            assertEquals(List.of(), files.toList());
        }
    }

    /** The process to kill. It stops in the middle of a sort, with the file of the sort and that of its result open. */
    public static void main(String[] arguments) throws SQLException {
        TightDatabase tight = new TightDatabase(TestDatabase.newMemoryLocation(), Path.of(arguments[0]));
        tight.leave(320 << 10);
        tight.disk.onWrite(bytes -> {
            if (tight.disk.openFiles() == 2) {
                System.out.println(SPILLING);
                exitWithTheTest();
            }
        });
        Sql.execute(tight.database.millrace(), "SELECT 'row ' || x s FROM SYSTEM_RANGE(1, 20000) ORDER BY s DESC");
        System.out.println(Routing.last(tight.database.millrace()));
    }

    private static void exitWithTheTest() {
        try {
            System.exit(System.in.read());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
