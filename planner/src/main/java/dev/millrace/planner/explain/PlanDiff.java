package dev.millrace.planner.explain;

import dev.millrace.planner.expression.Lists;
import java.util.ArrayList;
import java.util.List;

/** Compares two printed plans line by line. An operator that has only moved deeper or higher counts as kept. */
public final class PlanDiff {
    /** Beyond this many pairs of lines, the part in which the plans differ is shown as replaced. */
    private static final long MAX_PAIRS = 1 << 20;

    private PlanDiff() {}

    /** What happened to a line. */
    public enum Change {
        KEPT("  "),
        REMOVED("- "),
        ADDED("+ ");

        private final String marker;

        Change(String marker) {
            this.marker = marker;
        }
    }

    /** One operator, with its indentation. */
    public record Line(Change change, String text) {
        @Override
        public String toString() {
            return change.marker + text;
        }
    }

    static List<Line> between(List<String> before, List<String> after) {
        List<String> old = Lists.map(before, String::stripLeading);
        List<String> current = Lists.map(after, String::stripLeading);
        int[][] common = (long) old.size() * current.size() > MAX_PAIRS ? null : commonLengths(old, current);
        List<Line> lines = new ArrayList<>();
        int from = 0;
        int to = 0;
        while (from < old.size() || to < current.size()) {
            if (from < old.size() && to < current.size() && old.get(from).equals(current.get(to))) {
                lines.add(new Line(Change.KEPT, after.get(to++)));
                from++;
            } else if (to == current.size()
                    || (from < old.size() && (common == null || common[from + 1][to] >= common[from][to + 1]))) {
                lines.add(new Line(Change.REMOVED, before.get(from++)));
            } else {
                lines.add(new Line(Change.ADDED, after.get(to++)));
            }
        }
        return List.copyOf(lines);
    }

    /** For each pair of positions, the length of the longest common subsequence of what follows them. */
    private static int[][] commonLengths(List<String> first, List<String> second) {
        int[][] lengths = new int[first.size() + 1][second.size() + 1];
        for (int row = first.size() - 1; row >= 0; row--) {
            for (int column = second.size() - 1; column >= 0; column--) {
                lengths[row][column] = first.get(row).equals(second.get(column))
                        ? lengths[row + 1][column + 1] + 1
                        : Math.max(lengths[row + 1][column], lengths[row][column + 1]);
            }
        }
        return lengths;
    }
}
