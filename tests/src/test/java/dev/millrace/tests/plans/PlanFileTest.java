package dev.millrace.tests.plans;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.planner.optimize.Passes;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the plan files. With {@code -Dplans.regenerate=true} it rewrites the recorded part of each case whose written
 * assertions hold; those are never rewritten.
 */
class PlanFileTest {
    private static final boolean REGENERATE = Boolean.getBoolean("plans.regenerate");
    private static final Map<String, TestDatabase> FIXTURES = new HashMap<>();

    @AfterAll
    static void closeFixtures() throws SQLException {
        for (TestDatabase fixture : FIXTURES.values()) {
            fixture.close();
        }
        FIXTURES.clear();
    }

    @TestFactory
    Stream<DynamicContainer> planFiles() throws IOException {
        return PlanFile.all().stream().map(file -> {
            Map<PlanCase, String> outputs = new HashMap<>();
            return DynamicContainer.dynamicContainer(
                    file.path().getFileName().toString(),
                    file.cases().stream()
                            .map(test -> DynamicTest.dynamicTest(test.title(), () -> run(file, test, outputs))));
        });
    }

    /** So each is also run switched off, by that case. Views have tests of their own, as they need a setting. */
    @Test
    void everyRewriterAndRuleMustFireInSomeCase() throws IOException {
        Set<String> untested = new TreeSet<>(Passes.names());
        untested.remove("MaterializedViewRewriter");
        PlanFile.all()
                .forEach(
                        file -> file.cases().forEach(test -> test.names("fires").forEach(untested::remove)));

        assertEquals(Set.of(), untested);
    }

    private static void run(PlanFile file, PlanCase test, Map<PlanCase, String> outputs)
            throws IOException, SQLException {
        if (!FIXTURES.containsKey(file.fixture())) {
            FIXTURES.put(file.fixture(), PlanFile.open(file.fixture()));
        }
        String where = file.path().getFileName() + ": " + test.title();
        String output;
        try (TestDatabase database =
                TestDatabase.at(FIXTURES.get(file.fixture()).location(), EngineVariant.DEFAULT)) {
            output = new CaseRun(test, database).check();
        } catch (AssertionError failure) {
            throw new AssertionError(where + "\n" + failure.getMessage(), failure);
        }
        if (REGENERATE) {
            outputs.put(test, output);
            file.rewrite(outputs);
        } else {
            assertEquals(
                    test.recorded(), output, where + "\nIf the new plan is right, run with -Dplans.regenerate=true.");
        }
    }
}
