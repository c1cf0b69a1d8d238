package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.millrace.planner.type.ReasonCode;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.util.DateTimeUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls in which H2 reads its clock without saying so follow it, in spite of kept plans, results and views. */
class ImplicitClockTest {
    /** In Berlin, the two differ in year, month, day and offset. */
    private static final Instant WINTER = Instant.parse("2020-01-15T12:00:00Z");

    private static final Instant SUMMER = Instant.parse("2021-07-20T12:00:00Z");

    @AutoClose
    private final TestDatabase database = TestDatabase.reusingResults(
            EngineVariant.TINY_SERIAL,
            "CREATE TABLE t (id INT PRIMARY KEY, tm TIME, tz TIME WITH TIME ZONE, ts TIMESTAMP, s VARCHAR, z VARCHAR)",
            "INSERT INTO t VALUES (1, '10:00:00', '10:00:00+01', '2021-01-01 00:00:00', '10:00:00', '10:00:00+05')");

    private final Connection millrace = database.millrace();
    private final ConnectionPair session = ConnectionPair.inOneSession(millrace);
    private int texts;

    ImplicitClockTest() throws SQLException {
        Sql.execute(millrace, "SET TIME ZONE 'Europe/Berlin'");
        // H2 keeps the first reading of its clock until the transaction ends, so that reading can be replaced.
        millrace.setAutoCommit(false);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CAST(tm AS TIMESTAMP)",
                "CAST(tz AS TIMESTAMP WITH TIME ZONE)",
                "CAST(tm AS TIME WITH TIME ZONE)",
                "CAST(tz AS TIME)",
                "CAST(s AS TIME WITH TIME ZONE)",
                "CAST(z AS TIME)",
                "CAST(ARRAY[tm] AS TIMESTAMP ARRAY)",
                "ts >= CAST(TIME '08:00:00' AS TIMESTAMP)",
                "tm < ts",
                "tm = tz",
                "ts BETWEEN tm AND TIMESTAMP '2030-01-01 00:00:00'",
                "COALESCE(tm, ts)",
                "CASE WHEN id = 1 THEN tm ELSE ts END",
                "GREATEST(tm, ts)",
                "tz - tm",
                "PARSEDATETIME(s, 'HH:mm:ss')",
                "PARSEDATETIME(s, 'HH:mm:ss', 'en', 'Asia/Tokyo')",
                "CAST(LEFT(s, 2) AS DATE FORMAT 'DD')",
            })
    void answerFollowsTheClock(String expression) throws Exception {
        assertFollowsTheClock("SELECT " + expression + " FROM t");
    }

    @Test
    void convertedBranchOfAUnionFollowsTheClock() throws Exception {
        assertFollowsTheClock("SELECT tm FROM t UNION ALL SELECT ts FROM t");
    }

    @Test
    void callThatARewriteMakesConstantIsNotFolded() throws Exception {
        assertFollowsTheClock("SELECT PARSEDATETIME(k, 'HH:mm') FROM (SELECT id, '08:00' AS k FROM t) d");
    }

    @Test
    void keptViewFollowsTheClock() throws Exception {
        Sql.execute(millrace, "CREATE VIEW v AS SELECT MAX(CAST(tm AS TIMESTAMP)) AS m FROM t");
        Sql.execute(millrace, "SET MILLRACE materialize = 'v'");
        // H2 reuses its own result of a view, so it is no oracle here.
        for (Instant time : List.of(WINTER, SUMMER)) {
            setClock(time);
            assertEquals(
                    List.of(time.toString().substring(0, 10) + " 10:00:00"),
                    Sql.firstColumn(millrace, "SELECT m FROM v"));
            Routing.last(millrace).assertEngine("the view");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ts > PARSEDATETIME('08:00', 'HH:mm')",
                "tz > TIME WITH TIME ZONE '08:00:00'",
                "COALESCE(ts, TIME '08:00:00') IS NULL",
            })
    void constantOfTodayStaysInH2(String condition) throws Exception {
        setClock(WINTER);
        session.assertSameInH2("SELECT COUNT(*) FROM t WHERE " + condition, "from the clock");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HOUR(tm)",
                "CAST(ts AS TIME)",
                "tm > '09:00:00'",
                "CAST(ts AS DATE) + tm",
                "PARSEDATETIME('2020-02-03 ' || s, 'yyyy-MM-dd HH:mm:ss')",
                "ts > PARSEDATETIME('2020-02-03', 'yyyy-MM-dd')",
            })
    void otherResultsAreStillReused(String expression) throws SQLException {
        millrace.setAutoCommit(true);
        String sql = "SELECT " + expression + " FROM t";
        session.assertSameInEngine(sql);
        Sql.firstColumn(millrace, sql);
        assertEquals(ReasonCode.RESULT_REUSED, Routing.last(millrace).code());
    }

    private void assertFollowsTheClock(String sql) throws Exception {
        assertNotEquals(answerAt(WINTER, sql), answerAt(SUMMER, sql), "H2 does not read the clock here");
    }

    private List<String> answerAt(Instant time, String sql) throws Exception {
        setClock(time);
        List<String> answer = Sql.firstColumn(millrace, sql);
        Routing.last(millrace).assertEngine(sql);
        // H2 would reuse its own result for the same text.
        assertEquals(Sql.firstColumn(session.h2(), sql + " -- " + texts++), answer, sql);
        return answer;
    }

    private void setClock(Instant time) throws SQLException, ReflectiveOperationException {
        SessionLocal h2 = (SessionLocal) millrace.unwrap(JdbcConnection.class).getSession();
        Field frozen = SessionLocal.class.getDeclaredField("currentTimestamp");
        frozen.setAccessible(true);
        frozen.set(h2, DateTimeUtils.currentTimestamp(h2.currentTimeZone(), time));
    }
}
