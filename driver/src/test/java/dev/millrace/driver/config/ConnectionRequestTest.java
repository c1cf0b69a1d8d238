package dev.millrace.driver.config;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.SQLException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Splitting a URL and its properties into H2's part and Millrace's settings. */
class ConnectionRequestTest {
    private static final String URL = "jdbc:millrace:h2:mem:db";

    private final Properties properties = new Properties();

    @AfterEach
    void clearSystemProperty() {
        System.clearProperty("millrace.threads");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mem: | mem:
            ~/millrace.mode=off | ~/millrace.mode=off
            mem:db;millrace.mode=off | mem:db
            mem:db;A=1; Millrace.Threads = 2 ;B=2 | mem:db;A=1;B=2
            C:\\data\\;millrace.mode=off | C:\\data\\
            mem:db;INIT=a\\;millrace.mode=off | mem:db;INIT=a\\;millrace.mode=off
            """)
    void h2GetsTheUrlWithoutOurSettings(String given, String forH2) throws SQLException {
        assertEquals(
                "jdbc:h2:" + forH2,
                ConnectionRequest.parse("jdbc:millrace:h2:" + given, properties).h2Url());
    }

    @Test
    void h2GetsTheOtherPropertiesAndTheCallerKeepsAll() throws SQLException {
        char[] password = {'p'};
        Properties defaults = new Properties();
        defaults.putAll(Map.of("user", "ann", "millrace.threads", "3"));
        Properties given = new Properties(defaults);
        given.putAll(Map.of("password", password, "MILLRACE.MODE", "Off"));
        ConnectionRequest request = ConnectionRequest.parse(URL, given);
        assertEquals(Map.of("user", "ann", "password", password), request.h2Properties());
        assertEquals(Mode.OFF, request.settings().mode());
        assertEquals(3, request.settings().threads());
        assertEquals(2, given.size());
    }

    @Test
    void urlWinsOverPropertiesAndThoseOverSystemProperties() throws SQLException {
        assertEquals(Runtime.getRuntime().availableProcessors(), settings("").threads());
        System.setProperty("millrace.threads", "101");
        assertEquals(101, settings("").threads());
        properties.put("millrace.threads", 102);
        assertEquals(102, settings("").threads());
        assertEquals(103, settings(";millrace.threads=103").threads());
        assertEquals(Mode.AUTO, settings(";millrace.threads=103").mode());
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "4096, 4096", "64k, 65536", "512M, 536870912", "1.5 GB, 1610612736", "2GiB, 2147483648"})
    void memoryTakesUnits(String text, long bytes) throws SQLException {
        assertEquals(
                OptionalLong.of(bytes), settings(";millrace.memory=" + text).memory());
    }

    @ParameterizedTest
    @CsvSource({"mode, fast", "threads, 0", "threads, 1.5", "threads, 99999999999", "memory, -1", "memory, 1x"})
    void invalidValueIsNamedWithItsSetting(String name, String value) {
        properties.setProperty("millrace." + name, value);
        SQLException error = assertThrows(SQLException.class, () -> settings(""));
        assertEquals("90008", error.getSQLState());
        assertTrue(error.getMessage().contains(name) && error.getMessage().contains(value), error.getMessage());
    }

    @Test
    void unknownSettingIsNamedWithTheKnownOnes() {
        SQLException error = assertThrows(SQLException.class, () -> settings(";millrace.thread=2"));
        assertEquals("90113", error.getSQLState());
        assertTrue(error.getMessage().matches(".*\"thread\".*threads.*"), error.getMessage());
    }

    @Test
    void textOfARequestHoldsNoPassword() throws SQLException {
        properties.setProperty("password", "hunter2");
        assertFalse(ConnectionRequest.parse(URL + ";PASSWORD=hunter2", properties)
                .toString()
                .contains("hunter2"));
    }

    private Settings settings(String suffix) throws SQLException {
        return ConnectionRequest.parse(URL + suffix, properties).settings();
    }
}
