package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the files under {@code cases/semantics}. The engine must answer every query in them. */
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

        assertFalse(file.queries().isEmpty());
        try (TestDatabase database = TestDatabase.inMemory(variant, file.setup().toArray(String[]::new))) {
            assertAll(file.queries().stream().map(query -> (Executable) () -> check(database, query)));
        }
    }

    private static void check(ConnectionPair pair, CaseFile.Query query) throws SQLException {
        if (query.fails()) {
            pair.assertSameFailure(query.sql());
        } else {
            pair.assertSameInEngine(query.sql());
        }
    }

    private static List<CaseFile> files() throws Exception {
        return CaseFile.readAll(CaseFile.resource("semantics"));
    }
}
