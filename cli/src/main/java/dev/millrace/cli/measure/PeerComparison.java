package dev.millrace.cli.measure;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares an answer with DuckDB's, whose types are its own. Integers and decimals must be equal in value. Where DuckDB
 * has a double, as for AVG and division, ten digits must agree, or all that the decimal has.
 */
public final class PeerComparison {
    private static final double RELATIVE_ERROR = 1e-10;

    private PeerComparison() {}

    /** Describes the first difference, if there is one. Only rows that tie in the sort columns may change places. */
    public static Optional<String> difference(Answer expected, Answer peer, List<String> sortColumns) {
        if (expected.columns().size() != peer.columns().size()
                || expected.rows().size() != peer.rows().size()) {
            return Optional.of("expected " + size(expected) + " but got " + size(peer));
        }
        List<Integer> keys = expected.indexesOf(sortColumns);
        List<List<@Nullable Object>> wanted = expected.rows();
        List<List<@Nullable Object>> unmatched = new ArrayList<>();
        int endOfTie = 0;
        for (int index = 0; index < wanted.size(); index++) {
            while (endOfTie < wanted.size() && ties(wanted.get(index), wanted.get(endOfTie), keys)) {
                unmatched.add(wanted.get(endOfTie));
                endOfTie++;
            }
            List<@Nullable Object> found = peer.rows().get(index);
            Optional<List<@Nullable Object>> match =
                    unmatched.stream().filter(row -> sameRow(row, found)).findFirst();
            if (match.isEmpty()) {
                return Optional.of("row " + (index + 1) + ": expected " + unmatched.get(0) + " but got " + found);
            }
            unmatched.remove(match.get());
        }
        return Optional.empty();
    }

    private static String size(Answer answer) {
        return answer.rows().size() + " rows of " + answer.columns().size() + " columns";
    }

    private static boolean ties(List<@Nullable Object> left, List<@Nullable Object> right, List<Integer> keys) {
        return keys.stream().allMatch(key -> sameValue(left.get(key), right.get(key)));
    }

    private static boolean sameRow(List<@Nullable Object> expected, List<@Nullable Object> peer) {
        return IntStream.range(0, expected.size()).allMatch(index -> sameValue(expected.get(index), peer.get(index)));
    }

    private static boolean sameValue(@Nullable Object expected, @Nullable Object peer) {
        if (expected == null || peer == null) {
            return expected == null && peer == null;
        }
        if (!(expected instanceof Number) || !(peer instanceof Number)) {
            // A java.sql.Date and a LocalDate have the same text.
            return expected.toString().equals(peer.toString());
        }
        BigDecimal exact = new BigDecimal(expected.toString());
        if (peer instanceof Double approximate) {
            double rounding = expected instanceof BigDecimal ? exact.ulp().doubleValue() / 2 : 0;
            return Math.abs(exact.doubleValue() - approximate)
                    <= rounding + Math.abs(exact.doubleValue()) * RELATIVE_ERROR;
        }
        return exact.compareTo(new BigDecimal(peer.toString())) == 0;
    }
}
