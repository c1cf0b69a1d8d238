package dev.millrace.tests.plans;

import dev.millrace.planner.expression.Lists;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * A file of cases over one fixture.
 *
 * @param header the lines before the first case: comments, and the name of the fixture
 */
record PlanFile(Path path, List<String> header, List<PlanCase> cases) {
    /** In the source tree, where regenerating writes. Maven runs tests in their module's directory. */
    private static final Path DIRECTORY = Path.of("src/test/resources/plans");

    private static final String FIXTURE = "fixture: ";

    static List<PlanFile> all() throws IOException {
        List<PlanFile> files = new ArrayList<>();
        try (Stream<Path> paths = Files.list(DIRECTORY)) {
            for (Path path : paths.filter(path -> path.toString().endsWith(".plan"))
                    .sorted()
                    .toList()) {
                files.add(read(path));
            }
        }
        return files;
    }

    /** A new database in which a fixture's script has run. */
    static TestDatabase open(String fixture) throws IOException, SQLException {
        return TestDatabase.inMemory(EngineVariant.DEFAULT, Files.readString(DIRECTORY.resolve(fixture)));
    }

    String fixture() {
        return header.stream()
                .filter(line -> line.startsWith(FIXTURE))
                .map(line -> line.substring(FIXTURE.length()))
                .findFirst()
                .orElseThrow(() -> new AssertionError(path + " names no fixture"));
    }

    /** Replaces the recorded text of the cases that the map has. */
    void rewrite(Map<PlanCase, String> outputs) throws IOException {
        StringJoiner text = new StringJoiner("\n").add(String.join("\n", header).strip() + "\n");
        cases.forEach(each -> text.add(each.textWith(outputs.getOrDefault(each, each.recorded()))));
        Files.writeString(path, text.toString());
    }

    private static PlanFile read(Path path) throws IOException {
        List<List<String>> parts = new ArrayList<>(List.of(new ArrayList<>()));
        for (String line : Files.readAllLines(path)) {
            if (line.startsWith(PlanCase.START)) {
                parts.add(new ArrayList<>());
            }
            parts.get(parts.size() - 1).add(line);
        }
        return new PlanFile(path, parts.get(0), Lists.map(parts.subList(1, parts.size()), PlanCase::parse));
    }
}
