package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the files under {@code cases/semantics}. The engine must answer each query that is not listed as exempt. */
class SemanticsTest {
    static List<Arguments> filesAndVariants() throws Exception {
        List<Arguments> arguments = new ArrayList<>();
        for (CaseFile file : files()) {
            for (EngineVariant variant :
                    List.of(EngineVariant.DEFAULT, EngineVariant.TINY_SERIAL, EngineVariant.TINY_PARALLEL)) {
                arguments.add(Arguments.of(file, variant));
            }
        }
        return arguments;
    }

    @ParameterizedTest
    @MethodSource("filesAndVariants")
    void givesTheAnswersOfH2(CaseFile file, EngineVariant variant) throws Exception {
        List<String> mayStayInH2 = mayStayInH2();
        assertFalse(file.queries().isEmpty());
        try (TestDatabase database = TestDatabase.inMemory(variant, file.setup().toArray(String[]::new))) {
            assertAll(file.queries().stream().map(query ->
                    (Executable) () -> check(database, query, mayStayInH2.contains(query.sql()))));
        }
    }

    @Test
    void everyExemptQueryIsInACaseFile() throws Exception {
        List<String> unknown = new ArrayList<>(mayStayInH2());
        files().forEach(file -> file.queries().forEach(query -> unknown.remove(query.sql())));
        assertEquals(List.of(), unknown);
    }

    private static void check(ConnectionPair pair, CaseFile.Query query, boolean mayStayInH2) throws SQLException {
        if (query.fails()) {
            pair.assertSameFailure(query.sql());
        } else if (mayStayInH2) {
            pair.assertSame(query.sql());
        } else {
            pair.assertSameInEngine(query.sql());
        }
    }

    private static List<CaseFile> files() throws Exception {
        return CaseFile.readAll(CaseFile.resource("semantics"));
    }

    private static List<String> mayStayInH2() throws Exception {
        return Files.readAllLines(CaseFile.resource("may-stay-in-h2.sql")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("--"))
                .map(line -> line.replaceFirst(";$", ""))
                .toList();
    }
}
