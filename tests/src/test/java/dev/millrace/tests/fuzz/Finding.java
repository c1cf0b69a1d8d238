package dev.millrace.tests.fuzz;

import java.sql.SQLException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A failure as it was found, before shrinking. */
record Finding(long seed, Verdict verdict, Trial trial) {
    private static final Pattern KEYWORD = Pattern.compile("\\b[A-Z_]{2,}\\b");

    Finding shrunk() throws SQLException {
        return new Finding(seed, verdict, Shrinker.shrink(trial, verdict.kind()));
    }

    /** Shrunk findings with the same verdict and the same keywords most likely have the same cause. */
    String kind() {
        return verdict.kind() + " "
                + KEYWORD.matcher(trial.question().sql())
                        .results()
                        .map(MatchResult::group)
                        .distinct()
                        .sorted()
                        .toList();
    }

    /** With the first verdict's detail, which is all there is if the failure does not repeat. */
    String report() throws SQLException {
        String found = "Seed %d: %s on route %s%n%s".formatted(seed, verdict.kind(), verdict.route(), verdict.detail());
        return found.replaceAll("(?m)^", "-- ") + "\n" + trial.report();
    }
}
