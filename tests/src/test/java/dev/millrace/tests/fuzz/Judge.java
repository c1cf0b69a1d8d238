package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import dev.millrace.tests.harness.Answer;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides whether an answer is one that docs/compatibility.md allows. */
final class Judge {
    private static final Pattern MIXES_REPRESENTATIONS =
            Pattern.compile("COALESCE|CASE|NVL2|GREATEST|UNION|LAG|LEAD|EXCEPT|INTERSECT");
    private static final Pattern PICKS_REPRESENTATIVE =
            Pattern.compile("DISTINCT|GROUP BY|MIN|MAX|UNION [^A]|EXCEPT|INTERSECT|ORDER BY");
    private static final Pattern DECIMAL = Pattern.compile("BigDecimal:(\\S+)");
    private static final int ROWS_SHOWN = 8;

    private Judge() {}

    /** @param candidates H2's rows without the open limit */
    static Verdict of(
            Question question, Answer h2, List<String> candidates, Answer millrace, String route, String reason) {
        // If H2 accepts the user's text but not what Millrace hands it, that is Millrace's bug too.
        if (reason.startsWith("internal error")
                || (reason.startsWith("H2 raised 42") && h2.failure().isEmpty())) {
            return new Verdict(Verdict.Kind.INTERNAL_ERROR, route, reason);
        }
        if (h2.failure().isPresent() || millrace.failure().isPresent()) {
            return ofFailure(h2, millrace, route);
        }
        if (!h2.columns().equals(millrace.columns())) {
            return new Verdict(
                    Verdict.Kind.WRONG_METADATA, route, "H2: " + h2.columns() + "\nMillrace: " + millrace.columns());
        }
        Verdict.Kind kind = compare(question, h2.rows(), candidates, millrace.rows());
        String sql = question.sql();
        if (kind.isFailure()
                && MIXES_REPRESENTATIONS.matcher(sql).find()
                && PICKS_REPRESENTATIVE.matcher(sql).find()) {
            kind = compare(question, byValue(h2.rows()), byValue(candidates), byValue(millrace.rows()));
            kind = kind.isFailure() ? kind : Verdict.Kind.EQUAL_VALUES;
        }
        return new Verdict(
                kind, route, kind.isFailure() ? "H2: " + excerpt(h2) + "\nMillrace: " + excerpt(millrace) : reason);
    }

    private static Verdict ofFailure(Answer h2, Answer millrace, String route) {
        if (h2.sqlState().equals(millrace.sqlState())) {
            return new Verdict(Verdict.Kind.SAME_ERROR, route, h2.sqlState());
        }
        boolean onValue = h2.sqlState().matches("22...|90053|HYC00");
        return onValue && millrace.failure().isEmpty()
                ? new Verdict(Verdict.Kind.OMITTED_ERROR, route, h2.sqlState())
                : new Verdict(
                        Verdict.Kind.WRONG_ERROR, route, "H2: " + excerpt(h2) + "\nMillrace: " + excerpt(millrace));
    }

    private static Verdict.Kind compare(
            Question question, List<String> expected, List<String> candidates, List<String> actual) {
        Map<String, Integer> available = new HashMap<>();
        candidates.forEach(row -> available.merge(row, 1, Integer::sum));
        if (expected.size() != actual.size()
                || actual.stream().anyMatch(row -> available.merge(row, -1, Integer::sum) < 0)) {
            return Verdict.Kind.WRONG_ROWS;
        }
        int sorted = question.sortedColumns();
        return sorted == 0 || leading(expected, sorted).equals(leading(actual, sorted))
                ? Verdict.Kind.SAME
                : Verdict.Kind.WRONG_ORDER;
    }

    private static List<List<String>> leading(List<String> rows, int columns) {
        return Lists.map(
                rows, row -> Stream.of(row.split(" \\| ", -1)).limit(columns).toList());
    }

    /** Without the trailing zeros of decimals and the padding of strings. */
    private static List<String> byValue(List<String> rows) {
        return Lists.map(
                rows,
                row -> DECIMAL.matcher(row)
                        .replaceAll(number -> new BigDecimal(number.group(1))
                                .stripTrailingZeros()
                                .toString())
                        .replaceAll(" +(?= \\||$)", ""));
    }

    private static String excerpt(Answer answer) {
        return answer.failure()
                .map(failure -> failure.getMessage().lines().findFirst().orElse(""))
                .orElseGet(() -> answer.rows().size() + " rows "
                        + answer.rows().stream().limit(ROWS_SHOWN).toList());
    }
}
