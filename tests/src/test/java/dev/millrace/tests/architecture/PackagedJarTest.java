package dev.millrace.tests.architecture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.Driver;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The jar that users get. It exists under {@code mvn verify}, but not under {@code mvn test}. */
class PackagedJarTest {
    private Path jar;

    @BeforeEach
    void findJar() throws Exception {
        jar = Path.of(source(Driver.class).toURI());
        assumeTrue(Files.isRegularFile(jar), "the driver has not been packaged");
    }

    @Test
    void registersTheDriver() throws Exception {
        try (JarFile file = new JarFile(jar.toFile())) {
            JarEntry service = file.getJarEntry("META-INF/services/java.sql.Driver");
            assertNotNull(service);
            assertEquals(
                    Driver.class.getName(),
                    new String(file.getInputStream(service).readAllBytes(), UTF_8).strip());
        }
    }

    /** In particular no {@code net/sf/jsqlparser}, which frameworks react to or bring in another version. */
    @Test
    void holdsNothingOutsideOurOwnPackages() throws Exception {
        try (JarFile file = new JarFile(jar.toFile())) {
            assertEquals(
                    List.of(),
                    file.stream()
                            .map(JarEntry::getName)
                            .filter(name -> !name.matches("dev/|dev/millrace/.*|META-INF/.*"))
                            .toList());
        }
    }

    @Test
    void needsOnlyH2AndSlf4j() throws Exception {
        URL[] path = {source(Driver.class), source(org.h2.Driver.class), source(org.slf4j.Logger.class)};
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            java.sql.Driver driver = (java.sql.Driver)
                    loader.loadClass(Driver.class.getName()).getConstructor().newInstance();
            try (Connection connection =
                    driver.connect("jdbc:millrace:h2:mem:;millrace.mode=engine", new Properties())) {
                Sql.execute(connection, "CREATE TABLE t (a INT) AS VALUES 1, 2");
                assertEquals(List.of("3"), Sql.firstColumn(connection, "SELECT SUM(a) FROM t"));
                Routing.last(connection).assertEngine("the jar on its own");
            }
        }
    }

    private static URL source(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }
}
