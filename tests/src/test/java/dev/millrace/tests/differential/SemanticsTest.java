package dev.millrace.tests.differential;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the files under {@code cases/semantics}. The engine must answer every query in them. */
class SemanticsTest {
    static List<Arguments> filesAndVariants() throws Exception {
        return CaseRunner.cases(
                "semantics", EngineVariant.DEFAULT, EngineVariant.TINY_SERIAL, EngineVariant.TINY_PARALLEL);
    }

    @ParameterizedTest
    @MethodSource("filesAndVariants")
    void givesTheAnswersOfH2(CaseFile file, EngineVariant variant) throws SQLException {
        CaseRunner.run(file, variant, ConnectionPair::assertSameInEngine);
    }
}
