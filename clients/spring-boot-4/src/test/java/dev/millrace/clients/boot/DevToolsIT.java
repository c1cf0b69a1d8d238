package dev.millrace.clients.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;

/** Spring Boot DevTools shuts an in-memory database down between two runs, whichever driver reaches it. */
class DevToolsIT {
    private static final List<String> COMMON = List.of(
            "--spring.main.banner-mode=off",
            "--spring.devtools.livereload.enabled=false",
            "--spring.data.jpa.repositories.enabled=false",
            "--spring.flyway.enabled=false",
            "--spring.liquibase.enabled=false",
            "--spring.datasource.hikari.maximum-pool-size=1",
            "--spring.datasource.username=sa");

    @TempDir
    private Path directory;

    @Test
    void aRestartFindsAnEmptyDatabase() throws Exception {
        Path output = directory.resolve("output");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                RestartedApplication.class.getName()));
        command.addAll(arguments("jdbc:millrace:h2:mem:restarted;DB_CLOSE_DELAY=-1", ""));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process application = builder.start();
        try {
            assertTrue(application.waitFor(4, TimeUnit.MINUTES));
            assertTrue(Files.readString(output).contains(RestartedApplication.DONE), Files.readString(output));
        } finally {
            application.destroyForcibly();
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            jdbc:h2:, mem:plain, '', true
            jdbc:millrace:h2:, mem:replaced, org.h2.Driver, true
            jdbc:h2:, mem:unchanged, dev.millrace.H2UrlDriver, true
            jdbc:millrace:h2:, DIR/ours, '', false
            """)
    void onlyAnInMemoryDatabaseIsShutDown(String scheme, String name, String driver, boolean shutDown)
            throws Exception {
        String location = name.replace("DIR", directory.toString());
        // SHUTDOWN waits for the other sessions for twice that time.
        try (Connection witness =
                DriverManager.getConnection("jdbc:h2:" + location + ";DEFAULT_LOCK_TIMEOUT=1", "sa", "")) {
            // DevTools is off on a thread that has JUnit on its stack.
            FutureTask<Void> run = new FutureTask<>(() -> startAndStop(scheme + location, driver), null);
            new Thread(run).start();
            run.get();
            assertEquals(shutDown, !witness.isValid(0));
        }
    }

    @Test
    void withoutDevToolsTheDatabaseStays() throws SQLException {
        try (Connection witness = DriverManager.getConnection("jdbc:h2:mem:kept", "sa", "")) {
            startAndStop("jdbc:millrace:h2:mem:kept", "");
            assertTrue(witness.isValid(0));
        }
    }

    private static void startAndStop(String url, String driver) {
        SpringApplication.run(
                        BootDefaultsIT.WithoutJpa.class, arguments(url, driver).toArray(String[]::new))
                .close();
    }

    private static List<String> arguments(String url, String driver) {
        List<String> arguments = new ArrayList<>(COMMON);
        arguments.add("--spring.datasource.url=" + url);
        if (!driver.isEmpty()) {
            arguments.add("--spring.datasource.driver-class-name=" + driver);
        }
        return arguments;
    }
}
