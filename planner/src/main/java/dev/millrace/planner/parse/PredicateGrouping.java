package dev.millrace.planner.parse;

import static dev.millrace.planner.parse.QueryUseOptimizerChecker.words;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * Adds the parentheses that make JSqlParser group predicates as H2 does. H2 chains them from the left, so that
 * {@code a = b IS NULL} is {@code (a = b) IS NULL}, and it ends an ESCAPE clause at the next AND or OR.
 */
final class PredicateGrouping {
    private static final Set<String> OPERATORS =
            words("= <> != < <= > >= IS IN BETWEEN LIKE ILIKE REGEXP " + Vocabulary.INTERSECTS);
    private static final Set<String> NEGATABLE = words("IN BETWEEN LIKE ILIKE REGEXP");

    /** Pieces that a condition may follow, and those whose BETWEEN belongs to a frame. */
    private static final Set<String> BOUNDARIES =
            words(", AND OR NOT SELECT DISTINCT FROM WHERE ON HAVING QUALIFY BY WHEN THEN ELSE ROWS RANGE GROUPS");

    private final List<String> pieces;
    private final List<String> grouped = new ArrayList<>();
    private final Deque<Condition> enclosing = new ArrayDeque<>();
    private Condition condition = new Condition(0);

    /** What has been read of the innermost condition. */
    private static final class Condition {
        final int start;
        boolean hasOperator;
        boolean hasEscape;
        boolean awaitsUpperBound;

        Condition(int start) {
            this.start = start;
        }
    }

    private PredicateGrouping(List<String> pieces) {
        this.pieces = pieces;
    }

    /** @param pieces those of a {@link NormalizedText} */
    static List<String> parenthesize(List<String> pieces, Runnable checkpoint) {
        PredicateGrouping grouping = new PredicateGrouping(pieces);
        int index = 0;
        while (index < pieces.size()) {
            checkpoint.run();
            index = grouping.step(index);
        }
        return grouping.grouped;
    }

    private int step(int index) {
        String piece = piece(index);
        if (OPERATORS.contains(piece) || (piece.equals("NOT") && NEGATABLE.contains(piece(index + 1)))) {
            return operator(index);
        }
        int nesting = NormalizedText.nesting(piece);
        if (condition.hasEscape && (piece.equals("AND") || piece.equals("OR"))) {
            closeCondition();
        }
        grouped.add(piece);
        if (nesting > 0) {
            enclosing.push(condition);
            condition = new Condition(grouped.size());
        } else if (nesting < 0 && !enclosing.isEmpty()) {
            condition = enclosing.pop();
        } else if (piece.equals("AND") && condition.awaitsUpperBound) {
            condition.awaitsUpperBound = false;
        } else if (isBoundary(index)) {
            condition = new Condition(grouped.size());
        } else {
            condition.hasEscape |= piece.equals("ESCAPE");
        }
        return index + 1;
    }

    private boolean isBoundary(int index) {
        String piece = piece(index);
        return BOUNDARIES.contains(piece)
                || piece.startsWith("/*+")
                || (piece.equals("ALL") && !OPERATORS.contains(piece(index - 1)));
    }

    /** Copies all words of an operator, so that its NOT or FROM is not taken for a boundary. */
    private int operator(int start) {
        if (condition.hasOperator) {
            closeCondition();
        }
        int end = piece(start).equals("NOT") ? start + 2 : start + 1;
        if (piece(start).equals("IS")) {
            end += piece(end).equals("NOT") ? 1 : 0;
            end += piece(end).equals("DISTINCT") ? 2 : 0;
        }
        grouped.addAll(pieces.subList(start, end));
        condition.hasOperator = true;
        condition.awaitsUpperBound = piece(end - 1).equals("BETWEEN");
        return end;
    }

    private void closeCondition() {
        grouped.add(condition.start, "(");
        grouped.add(")");
        condition.hasEscape = false;
    }

    private String piece(int index) {
        return index >= 0 && index < pieces.size() ? pieces.get(index) : "";
    }
}
