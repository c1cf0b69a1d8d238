package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;
import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** A select list with its wildcards expanded, and H2's rules by which other clauses refer to its items. */
final class SelectList {
    /** Such as 02, 1_0 or 0x2, which the {@link Normalizer} hides as it does a string. */
    private static final Pattern OTHER_INTEGER = Pattern.compile("(?i)[0-9][0-9_]*|0[box][0-9a-f_]+");

    private final Vocabulary vocabulary;
    private final List<Item> items = new ArrayList<>();

    /**
     * One result column: either an expression as written or a field that a wildcard stands for.
     *
     * @param alias null unless one is given
     */
    record Item(
            @Nullable Expression expression,
            @Nullable Field field,
            @Nullable String alias) {
        static Item of(Expression expression) {
            return new Item(ScalarBinder.unwrap(expression), null, null);
        }

        /** Equal for two items that H2 takes for the same expression. */
        Object spelling() {
            return expression != null ? expression.toString() : requireNonNull(field);
        }

        Scalar bind(ScalarBinder binder) {
            return expression != null
                    ? binder.bind(expression)
                    : binder.usable(requireNonNull(field).symbol());
        }

        /**
         * The same for a result column. One that the engine cannot hold, such as a LOB, is passed on as a NULL of its
         * type, so that only a query which goes on to read it is refused.
         */
        Scalar bindAsResult(ScalarBinder binder) {
            Optional<Field> column =
                    expression instanceof Column written ? binder.findLocal(written) : Optional.ofNullable(field);
            SqlType type = column.map(found -> found.symbol().type()).orElse(SqlType.NULL);
            return type.kind() == TypeKind.UNSUPPORTED ? Literal.nullOf(type) : bind(binder);
        }
    }

    SelectList(PlainSelect select, Scope scope, Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        for (SelectItem<?> item : select.getSelectItems()) {
            if (item.getExpression() instanceof AllColumns wildcard) {
                expand(wildcard, scope).forEach(field -> items.add(new Item(null, field, null)));
            } else {
                String alias = item.getAlias() == null
                        ? null
                        : vocabulary.name(item.getAlias().getName());
                items.add(new Item(ScalarBinder.unwrap(item.getExpression()), null, alias));
            }
        }
    }

    List<Item> items() {
        return items;
    }

    /** The name under which an enclosing query sees the item; null for an expression without an alias. */
    @Nullable
    String label(Item item) {
        return item.alias() != null ? item.alias() : columnName(item);
    }

    /** In GROUP BY, an item's own text comes first, then its alias, and only then a column of that name. */
    Item groupItem(Expression written) {
        Item own = Item.of(written);
        String name = own.expression() instanceof Column column && column.getTable() == null ? columnName(own) : null;
        return sameSpelling(own)
                .or(() -> items.stream()
                        .filter(item -> name != null && name.equals(item.alias()))
                        .findFirst())
                .orElse(own);
    }

    /** In ORDER BY, a plain integer is a position, and a bare name is the first item that goes by it. */
    Item orderItem(Expression written, Scope scope) {
        if (written instanceof LongValue position) {
            return items.get((int) position.getValue() - 1);
        }
        if (written instanceof StringValue placeholder
                && OTHER_INTEGER
                        .matcher(vocabulary.literal(placeholder.getValue()))
                        .matches()) {
            throw refuse("a sort position that is not in plain digits");
        }
        Item own = Item.of(written);
        if (own.expression() instanceof JdbcParameter) {
            throw refuse("a parameter as a sort key");
        }
        if (own.expression() instanceof Column column) {
            Scope.Name name = Scope.Name.of(column, vocabulary);
            return items.stream()
                    .filter(item -> goesBy(item, own, name, scope))
                    .findFirst()
                    .orElse(own);
        }
        return sameSpelling(own).orElse(own);
    }

    private boolean goesBy(Item item, Item reference, Scope.Name name, Scope scope) {
        if (item.alias() != null) {
            return (name.table() == null && name.column().equals(item.alias()))
                    || item.spelling().equals(reference.spelling());
        }
        if (!name.column().equals(columnName(item))) {
            return false;
        }
        return name.table() == null
                || (item.field() != null
                        ? scope.findLocal(name).equals(Optional.of(item.field()))
                        : item.spelling().equals(reference.spelling()));
    }

    private Optional<Item> sameSpelling(Item other) {
        Object spelling = other.spelling();
        return items.stream().filter(item -> item.spelling().equals(spelling)).findFirst();
    }

    private @Nullable String columnName(Item item) {
        if (item.field() != null) {
            return item.field().name();
        }
        return item.expression() instanceof Column column ? vocabulary.name(column.getColumnName()) : null;
    }

    private List<Field> expand(AllColumns wildcard, Scope scope) {
        List<Field> fields = new ArrayList<>();
        if (wildcard instanceof AllTableColumns qualified) {
            Scope.Name name = Scope.Name.qualified(qualified.getTable(), "*", vocabulary);
            fields.addAll(scope.sources().stream()
                    .filter(source -> source.answersTo(name.schema(), name.table()))
                    .findFirst()
                    .orElseThrow(() -> refuse("this wildcard"))
                    .fields());
        } else {
            scope.sources().forEach(source -> fields.addAll(source.wildcard()));
        }
        if (wildcard.getExceptColumns() != null) {
            for (Column column : wildcard.getExceptColumns()) {
                Field excepted =
                        scope.findLocal(Scope.Name.of(column, vocabulary)).orElse(null);
                if (!fields.remove(excepted)) {
                    throw refuse("this EXCEPT list");
                }
            }
        }
        return Lists.filter(fields, Field::visible);
    }
}
