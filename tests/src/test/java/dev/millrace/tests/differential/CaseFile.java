package dev.millrace.tests.differential;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A file of one statement a line: first those that set the database up, then queries. The comment {@code -- error}
 * marks a query that H2 rejects.
 */
public record CaseFile(String name, List<String> setup, List<Query> queries) {
    /** A query, and whether H2 rejects it. */
    public record Query(String sql, boolean fails) {}

    public static Path resource(String name) throws URISyntaxException {
        return Path.of(CaseFile.class.getResource("/cases/" + name).toURI());
    }

    public static List<CaseFile> readAll(Path directory) throws IOException {
        List<CaseFile> files = new ArrayList<>();
        try (Stream<Path> paths = Files.list(directory)) {
            for (Path path : paths.sorted().toList()) {
                files.add(read(path));
            }
        }
        return files;
    }

    static CaseFile read(Path path) throws IOException {
        List<String> setup = new ArrayList<>();
        List<Query> queries = new ArrayList<>();
        String previous = "";
        for (String line : Files.readAllLines(path)) {
            String sql = line.replaceFirst(";$", "");
            if (sql.matches("(SELECT|WITH|\\().*")) {
                queries.add(new Query(sql, previous.equals("-- error")));
            } else if (!sql.isBlank() && !sql.startsWith("--")) {
                setup.add(sql);
            }
            previous = line;
        }
        return new CaseFile(path.getFileName().toString(), setup, queries);
    }

    @Override
    public String toString() {
        return name;
    }
}
