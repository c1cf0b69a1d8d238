package dev.millrace.tests.plans;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Looks for a path in a printed plan. Each step is a line's start in any case, in which {@code ..} stands for any text. Steps are
 * joined by {@code " / "} for a direct input and {@code " // "} for a node anywhere below.
 */
final class PlanShape {
    private static final Pattern JOINT = Pattern.compile(" (//?) ");
    private static final int INDENT = 2;

    private final List<String> lines;

    PlanShape(String printed) {
        this.lines = printed.lines().toList();
    }

    boolean has(String path) {
        return IntStream.range(0, lines.size()).anyMatch(line -> startsAt(line, path));
    }

    private boolean startsAt(int line, String path) {
        Matcher joint = JOINT.matcher(path);
        if (!joint.find()) {
            return matches(line, path);
        }
        if (!matches(line, path.substring(0, joint.start()))) {
            return false;
        }
        for (int below = line + 1; below < lines.size() && depth(below) > depth(line); below++) {
            boolean reachable = joint.group(1).equals("//") || depth(below) == depth(line) + INDENT;
            if (reachable && startsAt(below, path.substring(joint.end()))) {
                return true;
            }
        }
        return false;
    }

    private boolean matches(int line, String step) {
        String regex = Pattern.quote(step).replace("..", "\\E.*\\Q");
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE)
                .matcher(lines.get(line).strip())
                .lookingAt();
    }

    private int depth(int line) {
        return lines.get(line).length() - lines.get(line).stripLeading().length();
    }
}
