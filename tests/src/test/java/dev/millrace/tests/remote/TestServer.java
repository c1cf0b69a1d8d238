package dev.millrace.tests.remote;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.h2.engine.SysProperties;
import org.h2.tools.Server;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An H2 TCP server on a free port of the loopback interface, for the length of one test class. */
public final class TestServer implements BeforeAllCallback, AfterAllCallback {
    private static final String LOOPBACK = "127.0.0.1";

    private Server server;

    @Override
    public void beforeAll(ExtensionContext context) throws SQLException {
        // H2 reads the property once, when it is loaded, and without it listens on all interfaces.
        assertEquals(LOOPBACK, SysProperties.BIND_ADDRESS, "run with -Dh2.bindAddress=" + LOOPBACK);
        server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (server != null) {
            server.stop();
        }
    }

    /** A new database in which the statements have run. Both its connections go through the server. */
    public TestDatabase open(EngineVariant variant, String... setup) throws SQLException {
        return openWith("", variant, setup);
    }

    /** The same, with settings such as {@code ";MODE=MySQL"}. */
    public TestDatabase openWith(String settings, EngineVariant variant, String... setup) throws SQLException {
        String name = TestDatabase.newMemoryLocation() + settings;
        // The server creates no databases.
        try (Connection creator = DriverManager.getConnection("jdbc:h2:" + name)) {
            TestDatabase database = TestDatabase.at("tcp://" + LOOPBACK + ":" + server.getPort() + "/" + name, variant);
            Sql.execute(creator, setup);
            return database;
        }
    }
}
