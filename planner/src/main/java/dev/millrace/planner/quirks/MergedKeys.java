package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Condition;
import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.ast.Node;
import dev.millrace.planner.ast.Nodes;
import dev.millrace.planner.ast.Printer;
import dev.millrace.planner.ast.SelectItem;
import dev.millrace.planner.ast.Window;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import dev.millrace.planner.type.ReasonCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * H2 finds the select item that a key stands for by printing both: it compares their texts, and for GROUP BY then their
 * labels. Where different expressions print alike, it groups or sorts by the wrong one.
 */
public final class MergedKeys {
    private final Host host;
    private final Dialect dialect;
    private final List<SelectItem> items;
    private final IdentityHashMap<Expression, Label> labels = new IdentityHashMap<>();

    /**
     * What H2 may call an expression.
     *
     * @param text null if it cannot be called by its text
     * @param positional whether it may be called C1, C2 and so on, after the position of the item that is looked at
     */
    private record Label(@Nullable String text, boolean positional) {}

    /** Takes one item for each result column, so a wildcard is repeated. */
    public MergedKeys(Host host, List<SelectItem> items) {
        this.host = host;
        this.dialect = host.dialect();
        this.items = items;
    }

    /**
     * Checks the texts, which lack the name of a window, and which H2 compares as it does names.
     *
     * @param keys those of GROUP BY, DISTINCT ON and ORDER BY
     */
    public void checkTexts(List<Expression> keys) {
        List<Expression> all = new ArrayList<>(keys);
        for (SelectItem item : items) {
            if (item instanceof SelectItem.Value value) {
                all.add(value.expression());
            }
        }
        for (Expression key : keys) {
            if (Nodes.contains(key, Window.class) && mayDifferInWindowName(key, all)) {
                throw refuse("a sort key beside a named window, which H2 may take for another");
            }
        }
        if (dialect.namesIgnoreCase() && !keys.isEmpty()) {
            checkLetterCase(keys, all);
        }
    }

    /**
     * Checks a key of GROUP BY that is not written as any item is.
     *
     * @param meant the index of the item whose alias it is, or -1
     */
    public void checkLabels(Expression key, int meant) {
        Label own = labelOf(key);
        for (int index = 0; index < (meant < 0 ? items.size() : meant); index++) {
            if (mayMatch(key, own, index)) {
                throw refuse(
                        ReasonCode.COLUMN_WITHOUT_ALIAS,
                        "a grouping key that H2 may take for a result column with the same label");
            }
        }
    }

    private boolean mayMatch(Expression key, Label own, int index) {
        if (!(items.get(index) instanceof SelectItem.Value item)) {
            return key instanceof Expression.Column column && column.name().contains(".");
        }
        String alias = item.alias();
        // The first alias is also compared with the text, which has quotes. A subquery's label is not known here.
        if (alias != null && ((index == 0 && alias.contains("\"")) || (alias.contains("(") && hasMaskedPart(key)))) {
            return true;
        }
        Label other = alias == null ? labelOf(item.expression()) : new Label(alias, false);
        return !Collections.disjoint(spellings(own, index), spellings(other, index));
    }

    private List<String> spellings(Label label, int index) {
        return Stream.of(label.text(), label.positional() ? "C" + (index + 1) : null)
                .filter(Objects::nonNull)
                .map(dialect::comparable)
                .toList();
    }

    private Label labelOf(Expression expression) {
        if (expression instanceof Expression.Column column) {
            List<String> qualifiers = column.qualifiers();
            return new Label(
                    (qualifiers.isEmpty() ? "" : qualifiers.get(qualifiers.size() - 1) + ".") + column.name(), false);
        }
        return labels.computeIfAbsent(expression, added -> {
            Optional<String> text = host.label(Printer.printMasking(expression, MergedKeys::needsItsBlock));
            return new Label(text.orElse(null), text.isEmpty() || hasMaskedPart(expression));
        });
    }

    private static boolean hasMaskedPart(Expression expression) {
        return Nodes.find(expression, Expression.class).stream().anyMatch(MergedKeys::needsItsBlock);
    }

    /** Whether H2 can parse the node only where its tables and windows are known. */
    private static boolean needsItsBlock(Node node) {
        return node instanceof Expression.Subquery
                || node instanceof Condition.InQuery
                || node instanceof Condition.Quantified
                || node instanceof Expression.Over;
    }

    private boolean mayDifferInWindowName(Expression key, List<Expression> all) {
        String spelling = Printer.spelling(key, dialect);
        return all.stream()
                .anyMatch(other -> Nodes.contains(other, Window.class)
                        && (namesWindow(key) || namesWindow(other))
                        && !Printer.spelling(other, dialect).equals(spelling));
    }

    private static boolean namesWindow(Expression expression) {
        return Nodes.find(expression, Window.class).stream().anyMatch(window -> window.parent() != null);
    }

    /** Two expressions that print alike have the same strings, apart from letter case. */
    private void checkLetterCase(List<Expression> keys, List<Expression> all) {
        Map<Set<String>, Set<List<String>>> variants = new HashMap<>();
        for (Expression expression : all) {
            List<String> strings = strings(expression);
            variants.computeIfAbsent(folded(strings), added -> new HashSet<>()).add(strings);
        }
        if (keys.stream()
                .anyMatch(key ->
                        variants.getOrDefault(folded(strings(key)), Set.of()).size() > 1)) {
            throw refuse("a key that differs from another expression in the letter case of a string, which H2 ignores");
        }
    }

    private Set<String> folded(List<String> strings) {
        return Set.copyOf(Lists.map(strings, dialect::comparable));
    }

    private List<String> strings(Expression expression) {
        return Lexer.tokenize(Printer.print(expression)).stream()
                .filter(token -> token.kind() == Token.Kind.STRING)
                .map(token -> String.valueOf(host.literal(token.text()).value()))
                .toList();
    }
}
