package dev.millrace.clients;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SQLLine as a process, with the jar for tools and only the URL. */
class SqlLineIT {
    @Test
    void runsAScript(@TempDir Path home) throws Exception {
        List<String> script = new ArrayList<>(Shop.SCRIPT);
        script.addAll(List.of(Shop.REPORT, "SHOW MILLRACE LAST QUERY", "EXPLAIN MILLRACE " + Shop.REPORT));
        Path file = Files.writeString(home.resolve("script.sql"), String.join(";\n", script) + ";\n!tables\n");
        Path[] jars = Stream.concat(Stream.of(Jars.ALL), sqlLineJars()).toArray(Path[]::new);

        String output = Jars.java(
                home,
                "-cp",
                Jars.path(jars),
                "sqlline.SqlLine",
                "-u",
                Shop.newUrl() + ";millrace.mode=engine",
                "-n",
                "sa",
                "-p",
                "secret",
                "--outputformat=csv",
                "--run=" + file);

        try (Connection h2 = Shop.create("jdbc:h2:mem:")) {
            for (String line : Shop.lines(h2, Shop.REPORT)) {
                assertTrue(output.contains("'" + line.replace(" ", "','") + "'"), output);
            }
        }
        for (String expected : List.of("\n'engine',", "'PLAN'", "'PURCHASE','BASE TABLE'")) {
            assertTrue(output.contains(expected), () -> expected + " is not in " + output);
        }
    }

    private static Stream<Path> sqlLineJars() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(jar -> jar.getFileName().toString().matches("(sqlline|jline|jansi|jna)-.*\\.jar"));
    }
}
