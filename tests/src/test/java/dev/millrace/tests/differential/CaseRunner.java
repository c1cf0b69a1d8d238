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
import org.junit.jupiter.params.provider.Arguments;

/** Runs case files in which each query either fails as in H2, or is answered. */
final class CaseRunner {
    interface AnswerCheck {
        void check(ConnectionPair pair, String sql) throws SQLException;
    }

    private CaseRunner() {}

    /** Each file of the folder with each variant. */
    static List<Arguments> cases(String folder, EngineVariant... variants) throws Exception {
        List<Arguments> arguments = new ArrayList<>();
        for (CaseFile file : CaseFile.readAll(CaseFile.resource(folder))) {
            for (EngineVariant variant : variants) {
                arguments.add(Arguments.of(file, variant));
            }
        }
        return arguments;
    }

    static void run(CaseFile file, EngineVariant variant, AnswerCheck answered) throws SQLException {
        assertFalse(file.queries().isEmpty());
        try (TestDatabase database = TestDatabase.inMemory(variant, file.setup().toArray(String[]::new))) {
            assertAll(file.queries().stream().map(query -> (Executable) () -> {
                if (query.fails()) {
                    database.assertSameFailure(query.sql());
                } else {
                    answered.check(database, query.sql());
                }
            }));
            if (variant.isParallel()) {
                database.assertRunsWereMerged();
            }
        }
    }
}
