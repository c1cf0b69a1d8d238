package dev.millrace.tests.remote;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.millrace.tests.differential.CaseFile;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the files under {@code cases/semantics} over TCP, where the engine must answer all that it answers embedded. */
class RemoteSemanticsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    static List<CaseFile> files() throws Exception {
        return CaseFile.readAll(CaseFile.resource("semantics"));
    }

    @ParameterizedTest
    @MethodSource("files")
    void givesTheAnswersOfH2(CaseFile file) throws SQLException {
        String[] setup = file.setup().toArray(String[]::new);
        try (TestDatabase remote = SERVER.open(EngineVariant.TINY_PARALLEL);
                TestDatabase embedded = TestDatabase.inMemory(EngineVariant.DEFAULT, setup)) {
            remote.execute(setup);
            assertAll(file.queries().stream().map(query -> (Executable) () -> {
                if (query.fails()) {
                    remote.assertSameFailure(query.sql());
                } else if (embedded.assertSame(query.sql()).isEngine()) {
                    remote.assertSameInEngine(query.sql());
                } else {
                    remote.assertSame(query.sql());
                }
            }));
        }
    }
}
