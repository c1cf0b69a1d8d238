package dev.millrace.tests.plans;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A {@code lacks} directive proves something only if paths are matched correctly. */
class PlanShapeTest {
    private static final PlanShape PLAN = new PlanShape("""
            Limit 1
              Join left on A = B
                Filter A > 1
                  Scan T [A]
                Scan U [B]
            """);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Join left                 | true
            left                      | false
            Join..= B / Scan U [B]    | true
            Join / Scan T             | false
            Join // Scan T            | true
            Filter // Scan U          | false
            Limit / Join / Filter A > | true
            Join // Limit             | false
            """)
    void findsPaths(String path, boolean found) {
        assertEquals(found, PLAN.has(path));
    }
}
