package dev.millrace.tests.architecture;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.driver.h2.H2Library;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A run against an older H2 proves nothing if the newest is still on the class path. */
class H2VersionTest {
    /** At run time, the releases that pass here are taken on trust. */
    @Test
    void itHasAllThatTheDriverUses() {
        assertEquals(Optional.empty(), H2Library.checkAllLinks());
        assertEquals(Optional.empty(), H2Library.checkEngine());
    }

    @Test
    @EnabledIfSystemProperty(named = "expected.h2", matches = ".+")
    void classPathHasTheVersionUnderTest() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT)) {
            assertEquals(
                    List.of(System.getProperty("expected.h2")), Sql.firstColumn(database.h2(), "SELECT H2VERSION()"));
        }
    }
}
