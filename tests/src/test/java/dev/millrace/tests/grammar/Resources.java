package dev.millrace.tests.grammar;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** The files of this package. */
final class Resources {
    private Resources() {}

    /** The lines without comments, each joined with the indented ones that follow it. */
    static List<String> entries(String file) {
        try (InputStream stream = Objects.requireNonNull(Resources.class.getResourceAsStream(file), file)) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceAll("\\R +", " ")
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
