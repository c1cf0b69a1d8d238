package dev.millrace.planner.explain;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateClauses;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Prints the expressions of one plan.  */
final class ScalarPrinter {
    static final int MAX_LIST_ITEMS = 12;

    private final ColumnNames names;

    /** Spells out the aggregates that have no name. */
    ScalarPrinter(ColumnNames names) {
        this.names = names;
        names.spelledAggregates().forEach(call -> names.assign(call.output(), aggregate(call)));
    }

    String print(Scalar written) {
        Scalar scalar = shown(written);
        if (scalar instanceof Slot slot) {
            return slot.isLiteral()
                    ? "$" + (slot.index() + 1)
                    : print(slot.example().get(0));
        }
        if (scalar instanceof Symbol symbol) {
            return names.of(symbol);
        }
        if (scalar instanceof BoundParameter parameter) {
            return "?" + parameter.number();
        }
        return scalar instanceof Call call ? call(call) : literal((Literal) scalar);
    }

    String list(Collection<? extends Scalar> scalars) {
        return String.join(", ", Lists.map(scalars, this::print));
    }

    String order(List<SortKey> keys) {
        return String.join(", ", Lists.map(keys, key -> print(key.symbol()) + key.direction()));
    }

    /** As in "spent := SUM(total)", or the value alone if that is what the column is called. */
    String definition(Symbol column, String value) {
        return names.isSpelledOut(column) ? print(column) : print(column) + " := " + value;
    }

    String aggregate(AggregateCall call) {
        if (call.spelling() != null) {
            return overFields(call.spelling(), requireNonNull(call.argument()));
        }
        return call.function() + "(" + (call.distinct() ? "DISTINCT " : "")
                + (call.argument() == null ? "*" : print(call.argument())) + clauses(call) + ")";
    }

    private String clauses(AggregateCall call) {
        AggregateClauses clauses = call.clauses();
        String text = clauses.second() == null ? "" : ", " + print(clauses.second());
        if (call.function() == AggregateFunction.MEDIAN) {
            return text;
        }
        text += call.function().isPercentile() ? ", " + clauses.fraction().toPlainString() : "";
        List<String> keys = Lists.map(clauses.order(), key -> print(key.symbol()) + key.direction());
        return keys.isEmpty() ? text : text + " ORDER BY " + String.join(", ", keys);
    }

    /** An aggregate whose arguments are the fields of a ROW. */
    String overFields(SqlTemplate spelling, Symbol row) {
        if (shown(row) instanceof Call call
                && call.template()
                        .equals(SqlTemplate.function("ROW", call.arguments().size()))) {
            return spelling.render(field -> print(call.argument(field)));
        }
        String whole = names.isSpelledOut(row) ? "(" + print(row) + ")" : print(row);
        return spelling.render(field -> whole + ".c" + (field + 1));
    }

    /** A conversion that changes only length or precision is not worth printing. */
    static Scalar withoutResizing(Scalar scalar) {
        return scalar instanceof Call call
                        && call.is(Operation.CONVERT)
                        && call.type().kind() == call.argument(0).type().kind()
                ? withoutResizing(call.argument(0))
                : scalar;
    }

    private Scalar shown(Scalar scalar) {
        Scalar bare = withoutResizing(scalar);
        return bare instanceof Symbol symbol
                ? names.expressionOf(symbol).map(this::shown).orElse(symbol)
                : bare;
    }

    private String call(Call call) {
        if (call.is(Operation.CONVERT)) {
            return operand(call.argument(0), call) + "::" + call.type().name();
        }
        if (call.is(Operation.NOT) && call.argument(0) instanceof Call test && test.is(Operation.IS_NULL)) {
            return operand(test.argument(0), test) + " IS NOT NULL";
        }
        if (call.is(Operation.IN) && call.arguments().size() > MAX_LIST_ITEMS + 1) {
            String more = ", and " + (call.arguments().size() - MAX_LIST_ITEMS - 1) + " more)";
            return operand(call.argument(0), call) + " IN ("
                    + list(call.arguments().subList(1, MAX_LIST_ITEMS + 1)) + more;
        }
        SqlTemplate template = call.template();
        return template.render(index -> template.isOperator() && !(index == 0 && continuesChain(call))
                ? operand(call.argument(index), call)
                : print(call.argument(index)));
    }

    /** As the second + in a + b + c, whose left operand needs no parentheses. */
    private boolean continuesChain(Call call) {
        return (call.is(Operation.ADD) || call.is(Operation.SUBTRACT) || call.is(Operation.MULTIPLY))
                && shown(call.argument(0)) instanceof Call left
                && precedence(left) == precedence(call);
    }

    private String operand(Scalar written, Call parent) {
        Scalar operand = shown(written);
        boolean bare = !(operand instanceof Call call)
                || !call.template().isOperator()
                || precedence(call) > precedence(parent);
        return bare ? print(operand) : "(" + print(operand) + ")";
    }

    private static int precedence(Call call) {
        return switch (call.operation()) {
            case AND, OR -> 1;
            case ADD, SUBTRACT -> 3;
            case MULTIPLY, DIVIDE, MODULO -> 4;
            case NEGATE, CONVERT -> 5;
            default -> 2;
        };
    }

    private static String literal(Literal literal) {
        Object value = literal.value();
        if (value instanceof String text) {
            return SqlText.quoteString(text);
        }
        if (value instanceof Temporal || value instanceof UUID) {
            return literal.type().name() + " '" + value.toString().replace('T', ' ') + "'";
        }
        if (value == null || value instanceof Boolean) {
            return String.valueOf(value).toUpperCase(Locale.ENGLISH);
        }
        return value instanceof BigDecimal decimal && literal.type().kind() == TypeKind.NUMERIC
                ? decimal.toPlainString()
                : value.toString();
    }
}
