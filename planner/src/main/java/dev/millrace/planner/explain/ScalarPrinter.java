package dev.millrace.planner.explain;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Prints the expressions of one plan. No two of its columns get the same name. */
final class ScalarPrinter {
    static final int MAX_LIST_ITEMS = 12;

    private final Map<Symbol, String> names = new HashMap<>();

    /** @param asWritten whether to use aliases, and always a qualifier if there are several tables; else the shortest names */
    ScalarPrinter(Plan root, boolean asWritten) {
        List<Symbol> defined = new ArrayList<>();
        Map<Symbol, String> tables = new HashMap<>();
        collect(root, asWritten, defined, tables);
        boolean qualifies = asWritten && Set.copyOf(tables.values()).size() > 1;
        Map<String, List<Symbol>> byName = new LinkedHashMap<>();
        for (Symbol symbol : Lists.distinct(defined)) {
            String name = asWritten && !tables.containsKey(symbol) ? symbol.alias() : symbol.name();
            byName.computeIfAbsent(name, key -> new ArrayList<>()).add(symbol);
        }
        Map<String, Integer> uses = new HashMap<>();
        byName.forEach((name, symbols) -> {
            for (Symbol symbol : symbols) {
                String table = qualifies || symbols.size() > 1 ? tables.get(symbol) : null;
                String shown = (table == null ? "" : SqlText.displayName(table) + ".") + SqlText.displayName(name);
                int use = uses.merge(shown, 1, Integer::sum);
                names.put(symbol, use == 1 ? shown : shown + "#" + use);
            }
        });
    }

    String print(Scalar scalar) {
        if (scalar instanceof Symbol symbol) {
            return names.getOrDefault(symbol, SqlText.displayName(symbol.name()));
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

    private String call(Call call) {
        if (call.is(Operation.CONVERT)) {
            boolean sameKind = call.type().kind() == call.argument(0).type().kind();
            return sameKind
                    ? print(call.argument(0))
                    : operand(call.argument(0), call) + "::" + call.type().name();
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
        return template.render(
                index -> template.isOperator() ? operand(call.argument(index), call) : print(call.argument(index)));
    }

    private String operand(Scalar operand, Call parent) {
        if (operand instanceof Call inner
                && inner.is(Operation.CONVERT)
                && inner.type().kind() == inner.argument(0).type().kind()) {
            return operand(inner.argument(0), parent);
        }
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
        if (value instanceof LocalDate || value instanceof LocalDateTime) {
            return literal.type().name() + " '" + value.toString().replace('T', ' ') + "'";
        }
        if (value == null || value instanceof Boolean) {
            return String.valueOf(value).toUpperCase(Locale.ENGLISH);
        }
        return value instanceof BigDecimal decimal && literal.type().kind() == TypeKind.NUMERIC
                ? decimal.toPlainString()
                : value.toString();
    }

    private static void collect(Plan node, boolean asWritten, List<Symbol> defined, Map<Symbol, String> tables) {
        node.inputs().forEach(input -> collect(input, asWritten, defined, tables));
        defined.addAll(Plans.definedBy(node));
        if (node instanceof ScanNode scan) {
            scan.outputs().forEach(symbol -> tables.put(symbol, scan.alias()));
        } else if (asWritten && node instanceof CteScanNode scan) {
            scan.outputs().forEach(symbol -> tables.put(symbol, scan.cte().name()));
        } else if (asWritten && node instanceof H2QueryNode query) {
            collect(query.source(), true, new ArrayList<>(), tables);
        }
    }
}
