package dev.millrace.planner.parse;

import static dev.millrace.planner.parse.QueryUseOptimizerChecker.words;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The pieces that the {@link Normalizer} has written. Names are placeholders here, so a keyword is always a keyword. */
final class NormalizedText {
    private static final Set<String> AFTER_CALL = words("FILTER OVER NULLS IGNORE");
    private static final Set<String> AFTER_QUALIFY = words("ORDER OFFSET FETCH LIMIT UNION EXCEPT MINUS INTERSECT");

    private final List<String> pieces = new ArrayList<>();

    private String previous = "";
    private boolean afterOperand;

    /** A keyword or a symbol after which an operand may follow. */
    void keyword(String piece) {
        write(piece, false);
    }

    /** A piece that ends an operand. */
    void operand(String piece) {
        write(piece, true);
    }

    void write(String piece, boolean endsOperand) {
        pieces.add(piece);
        previous = piece;
        afterOperand = endsOperand;
    }

    /** A piece that does not count as the previous one. */
    void comment(String piece) {
        pieces.add(piece);
    }

    String previous() {
        return previous;
    }

    boolean follows(String piece) {
        return previous.equals(piece);
    }

    boolean isAfterOperand() {
        return afterOperand;
    }

    /** Whether the first argument of a call comes next. */
    boolean isBeforeFirstArgument() {
        int opening = pieces.size() - (follows("DISTINCT") || follows("ALL") ? 2 : 1);
        return piece(opening).equals("(") && Vocabulary.isPlaceholder(piece(opening - 1));
    }

    /** Makes the last term the first argument of a call that is still open: {@code a + t.b} becomes {@code a + f(t.b}. */
    void passLastTermTo(String function) {
        pieces.addAll(startOfTerm(pieces.size() - 1), List.of(function, "("));
    }

    /** What JSqlParser is given. */
    String forParser(Vocabulary vocabulary, Runnable checkpoint) {
        putQualifyBeforeWindow();
        StringBuilder text = new StringBuilder();
        String last = "";
        for (String piece : PredicateGrouping.parenthesize(LongLists.shortened(pieces, vocabulary), checkpoint)) {
            text.append(piece.equals(".") || last.equals(".") ? "" : " ").append(piece);
            last = piece;
        }
        return text.toString();
    }

    /** H2 takes the two clauses in the standard's order, and JSqlParser in the other. */
    private void putQualifyBeforeWindow() {
        for (int index = pieces.size() - 1; index >= 0; index--) {
            if (piece(index).equals("WINDOW")) {
                int qualify = endOfClause(index);
                if (qualify < pieces.size() && piece(qualify).equals("QUALIFY")) {
                    Collections.rotate(pieces.subList(index, endOfClause(qualify)), index - qualify);
                }
            }
        }
    }

    private int endOfClause(int start) {
        int depth = 0;
        for (int index = start + 1; index < pieces.size(); index++) {
            depth += nesting(piece(index));
            if (depth < 0 || (depth == 0 && (piece(index).equals("QUALIFY") || AFTER_QUALIFY.contains(piece(index))))) {
                return index;
            }
        }
        return pieces.size();
    }

    private int startOfTerm(int last) {
        int start = last;
        for (int depth = -nesting(piece(start)); depth > 0 && start > 0; depth -= nesting(piece(start))) {
            start--;
        }
        if (AFTER_CALL.contains(piece(start - 1))) {
            while (AFTER_CALL.contains(piece(start - 1))) {
                start--;
            }
            return startOfTerm(start - 1);
        }
        if (piece(start).equals("(") && Vocabulary.isPlaceholder(piece(start - 1))) {
            start--;
        }
        while (piece(start - 1).equals(".")) {
            start -= 2;
        }
        return start;
    }

    private String piece(int index) {
        return index < 0 ? "" : pieces.get(index);
    }

    /** 1 for a piece that opens a level, -1 for one that closes it. */
    static int nesting(String piece) {
        return switch (piece) {
            case "(", "CASE" -> 1;
            case ")", "END" -> -1;
            default -> 0;
        };
    }
}
