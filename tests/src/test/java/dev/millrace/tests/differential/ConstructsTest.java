package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the files under {@code cases/constructs}. The engine must answer every query in them. */
class ConstructsTest {
    static List<Arguments> filesAndVariants() throws Exception {
        return CaseRunner.cases("constructs", EngineVariant.DEFAULT, EngineVariant.TINY_PARALLEL);
    }

    @ParameterizedTest
    @MethodSource("filesAndVariants")
    void engineGivesTheAnswersOfH2(CaseFile file, EngineVariant variant) throws SQLException {
        CaseRunner.run(file, variant, ConstructsTest::check);
    }

    /** Costing and printing meet every kind of node too. */
    private static void check(ConnectionPair pair, String sql) throws SQLException {
        pair.assertSameInEngine(sql);
        String plan =
                Sql.firstColumn(pair.millrace(), "EXPLAIN MILLRACE " + sql).get(0);
        assertTrue(plan.contains("engine") && !plan.contains("internal error"), plan);
    }
}
