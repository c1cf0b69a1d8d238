package dev.millrace.driver.config;

import dev.millrace.planner.catalog.QualifiedName;
import dev.millrace.planner.optimize.Passes;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The settings of one connection.
 *
 * @param memory in bytes, if this connection has given the JVM-wide budget
 * @param materialized the views whose results are kept
 */
public record Settings(
        Mode mode, int threads, OptionalLong memory, Set<String> disabled, List<QualifiedName> materialized) {
    private static final int MAX_THREADS = 1024;
    private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*(?:([kmgt])i?)?b?");

    public static Settings defaults() {
        return new Settings(
                Mode.AUTO, Runtime.getRuntime().availableProcessors(), OptionalLong.empty(), Set.of(), List.of());
    }

    /**
     * These settings with one changed.
     *
     * @throws SQLException naming the setting and the value, if that is invalid */
    public Settings with(Setting setting, String text) throws SQLException {
        String value = text.strip().toLowerCase(Locale.ENGLISH);
        return switch (setting) {
            case MODE -> new Settings(mode(value, text), threads, memory, disabled, materialized);
            case THREADS -> new Settings(mode, threads(value, text), memory, disabled, materialized);
            case MEMORY -> new Settings(mode, threads, OptionalLong.of(bytes(value, text)), disabled, materialized);
            case DISABLE -> new Settings(mode, threads, memory, rewriters(text), materialized);
            case MATERIALIZE -> new Settings(mode, threads, memory, disabled, views(text));
        };
    }

    public Settings withMode(Mode other) {
        return new Settings(other, threads, memory, disabled, materialized);
    }

    private static Set<String> rewriters(String text) throws SQLException {
        Set<String> names = new HashSet<>();
        for (String given : text.split(",", -1)) {
            if (!given.isBlank()) {
                names.add(Passes.names().stream()
                        .filter(given.strip()::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() ->
                                Setting.DISABLE.invalid(given.strip(), "any of " + String.join(", ", Passes.names()))));
            }
        }
        return Set.copyOf(names);
    }

    /** Whether the views exist is not checked here: an application may create them after it has connected. */
    private static List<QualifiedName> views(String text) throws SQLException {
        return QualifiedName.parseList(text)
                .orElseThrow(() -> Setting.MATERIALIZE.invalid(text, "names of views, separated by commas"));
    }

    private static Mode mode(String value, String text) throws SQLException {
        for (Mode candidate : Mode.values()) {
            if (candidate.name().equalsIgnoreCase(value)) {
                return candidate;
            }
        }
        throw Setting.MODE.invalid(text, "auto, engine, off or verify");
    }

    private static int threads(String value, String text) throws SQLException {
        int count = value.matches("\\d{1,4}") ? Integer.parseInt(value) : 0;
        if (count < 1 || count > MAX_THREADS) {
            throw Setting.THREADS.invalid(text, "a whole number from 1 to " + MAX_THREADS);
        }
        return count;
    }

    private static long bytes(String value, String text) throws SQLException {
        Matcher size = SIZE.matcher(value);
        if (!size.matches()) {
            throw Setting.MEMORY.invalid(text, "a size such as 512m or 2g");
        }
        int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
        return (long) (Double.parseDouble(size.group(1)) * Math.pow(1024, power));
    }
}
