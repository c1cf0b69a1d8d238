package dev.millrace.planner.explain;

import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One operator as users see it.
 *
 * @param location where it runs; null in a logical plan
 * @param role what it is to its parent, if that has several kinds of input
 * @param parallel whether several threads produce its rows, for an exchange that is not shown
 * @param changed whether the rewriter whose result this is has added or changed it
 */
public record OperatorView(
        int id,
        Label label,
        @Nullable String location,
        @Nullable String role,
        boolean parallel,
        OptionalDouble estimatedRows,
        @Nullable Outcome outcome,
        boolean changed,
        List<OperatorView> inputs) {
    static final String IN_ENGINE = "engine";
    static final String IN_H2 = "h2";

    /**
     * What an operator does.
     *
     * @param sql what H2 runs for it
     * @param parameters the values in that SQL, as literals
     */
    public record Label(
            String operator, String detail, @Nullable String sql, List<String> parameters) {
        String line() {
            return detail.isEmpty() ? operator : operator + " " + detail;
        }
    }

    /**
     * What it did, and how that compares.
     *
     * @param share of the time of all operators
     * @param misestimate actual divided by estimated rows, if the estimate was far off
     */
    public record Outcome(Actual actual, double share, OptionalDouble misestimate) {
        private static final double HOT_SHARE = 0.2;

        boolean isHot() {
            return share >= HOT_SHARE;
        }
    }

    /** What it is to its parent and whether it runs on several threads, as far as that is worth saying. */
    List<String> traits() {
        return Stream.of("probe".equals(role) ? null : role, parallel ? "parallel" : null)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Whether the test holds for this operator or one below it. */
    boolean contains(Predicate<OperatorView> test) {
        boolean found = test.test(this);
        for (OperatorView input : inputs) {
            found = found || input.contains(test);
        }
        return found;
    }
}
