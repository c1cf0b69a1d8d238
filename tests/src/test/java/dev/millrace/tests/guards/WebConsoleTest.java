package dev.millrace.tests.guards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.driver.engine.Engine;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import dev.millrace.tests.remote.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.h2.engine.SysProperties;
import org.h2.tools.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** H2's Console, started on the loopback interface, creates no database for Millrace's URL, as for its own. */
class WebConsoleTest {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String OURS = "jdbc:millrace:h2:";
    private static final String DRIVER = "dev.millrace.Driver";
    private static final String CREATION_FORBIDDEN = "90149";
    private static final String LOGGED_IN = "<frameset";

    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static Server console;

    @TempDir
    private Path directory;

    @BeforeAll
    static void start() throws SQLException {
        assertEquals(LOOPBACK, SysProperties.BIND_ADDRESS, "run with -Dh2.bindAddress=" + LOOPBACK);
        console = Server.createWebServer("-webPort", "0", "-webDaemon", "-properties", "null")
                .start();
    }

    @AfterAll
    static void stop() {
        console.stop();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DIR/typo",
                "file:DIR/typo",
                "nio:DIR/typo",
                "DIR/typo.mv.db",
                "DIR/typo.MV.DB;IFEXISTS=FALSE",
                "DIR/typo;IFEXISTS=FALSE",
                "DIR/typo;ifExists=false;forbid_creation=false",
                "DIR/typo;FORBID_CREATION=FALSE;IGNORE_UNKNOWN_SETTINGS=TRUE",
                "mem:",
                "mem:typo;DB_CLOSE_DELAY=-1",
                "mem:typo;DB_CLOSE_DELAY=-1;INIT=CREATE TABLE t (a INT)",
                "mem:typo;DB_CLOSE_DELAY=-1;OPEN_NEW=TRUE"
            })
    void aMissingDatabaseIsNotCreated(String form) throws IOException {
        String location = form.replace("DIR", directory.toString());
        assertShows(CREATION_FORBIDDEN, logIn(newVisit(), "org.h2.Driver", "jdbc:h2:" + location));
        for (String driver : List.of(DRIVER, "dev.millrace.H2UrlDriver", "dev.millrace.MillraceDataSource", "")) {
            assertShows(CREATION_FORBIDDEN, logIn(newVisit(), driver, " " + OURS + location + ";millrace.mode=off"));
        }
        assertShows(CREATION_FORBIDDEN, logIn(newVisit(), "dev.millrace.H2UrlDriver", "jdbc:h2:" + location));
        assertShows(CREATION_FORBIDDEN, get("test.do", newVisit(), "driver", DRIVER, "url", OURS + location));
        assertNothingWasCreated();
    }

    @ParameterizedTest
    @ValueSource(strings = {"JDBC:MILLRACE:H2:", "jdbc:Millrace:h2:", "jdbc:millrace:H2:", "JDBC:H2:", "jdbc:H2:"})
    void anotherLetterCaseIsNoWayAround(String scheme) throws IOException {
        for (String driver : List.of(DRIVER, "dev.millrace.H2UrlDriver", "")) {
            assertShows("08001", logIn(newVisit(), driver, scheme + directory.resolve("typo")));
        }
        assertNothingWasCreated();
    }

    @Test
    void anExistingDatabaseOpensWithTheEngine() throws IOException, SQLException {
        try (TestDatabase database = TestDatabase.onFile(directory, EngineVariant.DEFAULT)) {
            database.execute("CREATE TABLE t (a INT) AS VALUES 1200, 34");
            String visit = newVisit();
            assertShows(
                    LOGGED_IN, logIn(visit, DRIVER, OURS + directory.resolve("test.mv.db") + ";millrace.mode=engine"));
            assertShows("<td>1234</td>", get("query.do", visit, "sql", "SELECT SUM(a) FROM t"));
            assertShows("<td>engine</td>", get("query.do", visit, "sql", "SHOW MILLRACE LAST QUERY"));
            get("logout.do", visit);
        }
    }

    @Test
    void beingAdminOfSomeServerGivesNoSayOverTheConsolesJvm() throws IOException, SQLException {
        long before = Engine.shared().budget().limit();
        try (TestDatabase database = SERVER.open(EngineVariant.DEFAULT)) {
            assertShows("90040", logIn(newVisit(), DRIVER, OURS + database.location() + ";millrace.memory=1"));
            String visit = newVisit();
            assertShows(LOGGED_IN, logIn(visit, DRIVER, OURS + database.location()));
            assertShows("90040", get("query.do", visit, "sql", "SET MILLRACE memory = 1"));
            get("logout.do", visit);
        }
        assertEquals(before, Engine.shared().budget().limit());
    }

    private void assertNothingWasCreated() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            assertFalse(files.findAny().isPresent());
        }
        assertThrows(SQLException.class, () -> DriverManager.getConnection("jdbc:h2:mem:typo;IFEXISTS=TRUE"));
    }

    private static void assertShows(String text, String page) {
        assertTrue(page.contains(text), page);
    }

    private static String newVisit() throws IOException {
        Matcher session = Pattern.compile("jsessionid=(\\w+)").matcher(read(""));
        assertTrue(session.find());
        return session.group(1);
    }

    private static String logIn(String visit, String driver, String url) throws IOException {
        return get("login.do", visit, "driver", driver, "url", url, "user", "", "password", "");
    }

    private static String get(String page, String visit, String... namesAndValues) throws IOException {
        StringBuilder path = new StringBuilder(page).append("?jsessionid=").append(visit);
        for (int index = 0; index < namesAndValues.length; index++) {
            path.append(index % 2 == 0 ? '&' : '=').append(URLEncoder.encode(namesAndValues[index], UTF_8));
        }
        return read(path.toString());
    }

    private static String read(String path) throws IOException {
        URI address = URI.create("http://" + LOOPBACK + ":" + console.getPort() + "/" + path);
        try (InputStream page = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(page.readAllBytes(), UTF_8);
        }
    }
}
