package dev.millrace.planner.bind;

import dev.millrace.planner.expression.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.schema.Column;

/**
 * Takes long IN lists of constants past JSqlParser, which needs some 10 µs for each item and cannot be interrupted. The
 * parser sees one placeholder in their place.
 */
final class LongLists {
    private static final int SHORTEST = 32;

    private LongLists() {}

    /** The pieces of a {@link NormalizedText} that were between the commas. */
    record Items(List<String> pieces) {}

    static List<String> shortened(List<String> pieces, Vocabulary vocabulary) {
        List<String> result = new ArrayList<>();
        for (int index = 0; index < pieces.size(); index++) {
            boolean opens = index >= 2
                    && pieces.get(index - 1).equals("(")
                    && pieces.get(index - 2).equals("IN");
            List<String> items = opens ? itemsFrom(pieces, index) : List.of();
            if (items.size() < SHORTEST) {
                result.add(pieces.get(index));
            } else {
                result.add(vocabulary.addList(new Items(items)));
                index += 2 * items.size() - 2;
            }
        }
        return result;
    }

    /** The items of a parsed IN list, with those of a shortened one restored. */
    static List<Expression> items(ExpressionList<?> list, Vocabulary vocabulary) {
        Optional<Items> hidden = list.size() == 1 && list.get(0) instanceof Column column && column.getTable() == null
                ? vocabulary.list(column.getColumnName())
                : Optional.empty();
        return hidden.map(items -> Lists.map(items.pieces(), LongLists::parsed)).orElseGet(() -> List.copyOf(list));
    }

    /** Empty unless only constants follow, up to the closing parenthesis. */
    private static List<String> itemsFrom(List<String> pieces, int start) {
        List<String> items = new ArrayList<>();
        for (int index = start; index + 1 < pieces.size() && isConstant(pieces.get(index)); index += 2) {
            items.add(pieces.get(index));
            if (!pieces.get(index + 1).equals(",")) {
                return pieces.get(index + 1).equals(")") ? items : List.of();
            }
        }
        return List.of();
    }

    private static boolean isConstant(String piece) {
        return piece.charAt(0) == '\'' || piece.charAt(0) == '?' || Character.isDigit(piece.charAt(0));
    }

    private static Expression parsed(String piece) {
        return switch (piece.charAt(0)) {
            case '\'' -> new StringValue(piece);
            case '?' -> new JdbcParameter().withIndex(Integer.parseInt(piece.substring(1)));
            default -> new LongValue(piece);
        };
    }
}
