package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Applications rely on orders that H2 gives without being asked, so the engine keeps them on any number of threads. */
class AccidentalOrderTest {
    @Test
    void overManySegments() throws Exception {
        assertOrderOfH2(UnaryOperator.identity(), EngineVariant.DEFAULT);
    }

    @Test
    void overTinySegmentsOfFewerRows() throws Exception {
        assertOrderOfH2(
                sql -> sql.replaceFirst("(SYSTEM_RANGE\\(1, \\d+)0\\)", "$1)").replace("OFFSET 5000", "OFFSET 500"),
                EngineVariant.TINY_SERIAL,
                EngineVariant.TINY_PARALLEL);
    }

    private static void assertOrderOfH2(UnaryOperator<String> resize, EngineVariant... variants) throws Exception {
        CaseFile file = CaseFile.read(CaseFile.resource("accidental-order.sql"));
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.DEFAULT, file.setup().stream().map(resize).toArray(String[]::new))) {
            Map<EngineVariant, Connection> engines = new EnumMap<>(EngineVariant.class);
            for (EngineVariant variant : variants) {
                engines.put(variant, database.through(variant).millrace());
            }
            for (CaseFile.Query query : file.queries()) {
                String sql = resize.apply(query.sql());
                Answer expected = Answer.of(database.h2(), sql);
                for (Map.Entry<EngineVariant, Connection> engine : engines.entrySet()) {
                    String what = sql + " on " + engine.getKey();
                    Answer.of(engine.getValue(), sql).assertSameAs(expected, true, what);
                    Routing.last(engine.getValue()).assertEngine(what);
                }
            }
            assertEquals(Stream.of(variants).anyMatch(EngineVariant::isParallel), database.takeMerges() > 0);
        }
    }
}
