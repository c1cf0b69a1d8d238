package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the files under {@code cases/constructs}. The engine must answer every query in them. */
class ConstructsTest {
    static List<Arguments> filesAndVariants() throws Exception {
        List<Arguments> arguments = new ArrayList<>();
        for (CaseFile file : CaseFile.readAll(CaseFile.resource("constructs"))) {
            arguments.add(Arguments.of(file, EngineVariant.DEFAULT));
            arguments.add(Arguments.of(file, EngineVariant.TINY_PARALLEL));
        }
        return arguments;
    }

    @ParameterizedTest
    @MethodSource("filesAndVariants")
    void engineGivesTheAnswersOfH2(CaseFile file, EngineVariant variant) throws Exception {
        assertFalse(file.queries().isEmpty());
        try (TestDatabase database = TestDatabase.inMemory(variant, file.setup().toArray(String[]::new))) {
            assertAll(file.queries().stream().map(query -> (Executable) () -> check(database, query)));
        }
    }

    /** Costing and printing meet every kind of node too. */
    private static void check(ConnectionPair pair, CaseFile.Query query) throws SQLException {
        if (query.fails()) {
            pair.assertSameFailure(query.sql());
        } else {
            pair.assertSameInEngine(query.sql());
            String plan = Sql.firstColumn(pair.millrace(), "EXPLAIN MILLRACE " + query.sql())
                    .get(0);
            assertTrue(plan.contains("engine") && !plan.contains("internal error"), plan);
        }
    }
}
