package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** CURRENT_TIMESTAMP and its kin have the value that H2 would give them in each execution, whatever plan is cached. */
class SessionValueTest {
    private static final String NOW = "SELECT MAX(CURRENT_TIMESTAMP(9)) FROM event";

    @AutoClose
    private final TestDatabase database = TestDatabase.reusingResults(
            EngineVariant.TINY_PARALLEL,
            "CREATE TABLE event (id INT PRIMARY KEY, d DATE, ts TIMESTAMP, tz TIMESTAMP WITH TIME ZONE)",
            "INSERT INTO event SELECT x, DATEADD(DAY, -x, CURRENT_DATE), LOCALTIMESTAMP - x * INTERVAL '7' HOUR,"
                    + " CURRENT_TIMESTAMP - x * INTERVAL '7' HOUR FROM SYSTEM_RANGE(-5, 40)",
            "CREATE VIEW recent AS SELECT * FROM event WHERE d > CURRENT_DATE - 7");

    SessionValueTest() throws SQLException {}

    /** In one transaction the clock stands still, so H2 and the engine must agree to the last digit. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, CURRENT_DATE, CURRENT_TIME(3), CURRENT_TIMESTAMP, LOCALTIME, LOCALTIMESTAMP(9) FROM event",
                "SELECT id, NOW(), NOW(0), CURDATE(), CURTIME(), CURRENT_DATE() FROM event",
                "SELECT id FROM event WHERE d BETWEEN CURRENT_DATE - 10 AND CURRENT_DATE",
                "SELECT id FROM event WHERE ts > DATEADD(DAY, -3, LOCALTIMESTAMP) OR ts >= CURRENT_DATE",
                "SELECT id FROM event WHERE tz < CURRENT_TIMESTAMP - INTERVAL '2' DAY AND ts < CURRENT_TIMESTAMP",
                "SELECT id, CASE WHEN CURRENT_DATE > DATE '2000-01-01' THEN id ELSE 0.5 END, COALESCE(CURRENT_DATE, d) FROM event",
                "SELECT DATEDIFF(WEEK, d, CURRENT_DATE) AS weeks, COUNT(*) FROM event GROUP BY weeks",
                "SELECT a.id, b.id FROM event a LEFT JOIN event b ON a.id = b.id + 1 AND (a.d > CURRENT_DATE OR b.ts > NOW())",
                "SELECT COUNT(*) FROM recent WHERE YEAR(CURRENT_DATE) > 2000",
                "SELECT COUNT(*) FROM event WHERE YEAR(CURRENT_DATE) < 2000",
            })
    void engineAndH2ReadOneClock(String sql) throws SQLException {
        database.millrace().setAutoCommit(false);
        ConnectionPair.inOneSession(database.millrace()).assertSameInEngine(sql);
    }

    @Test
    void eachExecutionOfACachedPlanReadsTheClock() throws SQLException {
        try (PreparedStatement statement =
                database.millrace().prepareStatement(NOW + " WHERE tz < CURRENT_TIMESTAMP")) {
            for (int execution = 0; execution < 3; execution++) {
                Instant before = nextInstant();
                Instant read = read(statement);
                assertFalse(read.isBefore(before) || read.isAfter(Instant.now()), read + " after " + before);
            }
        }
    }

    @Test
    void clockStandsStillUntilTheTransactionEnds() throws SQLException {
        database.millrace().setAutoCommit(false);
        try (PreparedStatement statement = database.millrace().prepareStatement(NOW)) {
            Instant first = read(statement);
            nextInstant();
            assertEquals(first, read(statement));
            database.millrace().commit();
            assertTrue(read(statement).isAfter(first));
        }
    }

    @Test
    void explainingAQueryDoesNotStopTheClock() throws SQLException {
        Sql.firstColumn(database.millrace(), "EXPLAIN MILLRACE SELECT id FROM event WHERE tz < CURRENT_TIMESTAMP");
        Instant before = nextInstant();
        try (PreparedStatement statement = database.millrace().prepareStatement(NOW)) {
            assertFalse(read(statement).isBefore(before));
        }
    }

    @Test
    void dateFollowsTheTimeZoneOfTheSession() throws SQLException {
        String sql = "SELECT MAX(CURRENT_DATE) FROM event";
        Set<List<String>> dates = new HashSet<>();
        for (String zone : List.of("-12:00", "+14:00")) {
            Sql.execute(database.millrace(), "SET TIME ZONE '" + zone + "'");
            dates.add(Sql.firstColumn(database.millrace(), sql));
            Routing.last(database.millrace()).assertEngine(zone);
        }
        assertEquals(2, dates.size());
    }

    private Instant read(PreparedStatement statement) throws SQLException {
        try (ResultSet result = statement.executeQuery()) {
            assertTrue(result.next());
            Instant value = result.getObject(1, Instant.class);
            Routing.last(database.millrace()).assertEngine("the clock");
            return value;
        }
    }

    /** Waits for the system's clock to tick. */
    private static Instant nextInstant() {
        Instant start = Instant.now();
        Instant now = start;
        while (!now.isAfter(start)) {
            now = Instant.now();
        }
        return now;
    }
}
