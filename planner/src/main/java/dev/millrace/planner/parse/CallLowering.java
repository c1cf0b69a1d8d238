package dev.millrace.planner.parse;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.ast.Window;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.SqlTemplate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.select.AllColumns;
import org.jspecify.annotations.Nullable;

/** Lowers calls, the constructs that the {@link Normalizer} has written as calls, and windows. */
final class CallLowering {
    private static final Expression FIRST_CHARACTER = new Expression.Constant("1");

    private final Lowering lowering;
    private final Vocabulary vocabulary;

    CallLowering(Lowering lowering) {
        this.lowering = lowering;
        this.vocabulary = lowering.vocabulary();
    }

    Expression call(Parts node) {
        List<String> names = node.texts("nameparts");
        if (names.size() > 1) {
            return new Expression.Function(
                    lowering.functionName(names), lowering.expressions(Lowering.arguments(node)));
        }
        String callee = names.get(0);
        if (!node.children("orderByElements").isEmpty()) {
            throw refuse("an ordered aggregate");
        }
        Optional<Vocabulary.Marker> marker = vocabulary.marker(callee);
        return marker.isPresent() ? marked(marker.get(), node) : named(callee, node, Lowering.arguments(node), null);
    }

    /** A call with FILTER or OVER. */
    Expression analyticCall(Parts node) {
        String callee = node.text("name");
        List<Parts> arguments = Stream.of("expression", "offset", "defaultValue")
                .flatMap(field -> node.optionalChild(field).stream())
                .toList();
        Expression call = named(callee, node, arguments, lowering.optionalExpression(node, "filterExpression"));
        String windowName = node.text("windowName");
        Window window = window(node.child("windowDef"), windowName.isEmpty() ? null : vocabulary.name(windowName));
        String type = node.text("type");
        if (type.equals("FILTER_ONLY")) {
            return call;
        }
        if (!type.equals("OVER")) {
            throw refuse("this form of window function");
        }
        boolean ignoreNulls =
                node.ignoring("ignoreNullsOutside").text("nullHandling").equals("IGNORE_NULLS");
        if (call instanceof Expression.Function function && function.name().equals(Vocabulary.NTH_VALUE_FROM_LAST)) {
            return new Expression.Over(
                    new Expression.Function("NTH_VALUE", function.arguments()), true, ignoreNulls, window);
        }
        return new Expression.Over(call, false, ignoreNulls, window);
    }

    /** @param parent the window that {@code OVER w} names */
    Window window(Parts definition, @Nullable String parent) {
        List<Parts> keys = definition.child("partitionBy").ignoring("brackets").elements();
        boolean extendsOther = !keys.isEmpty() && lowering.isMarked(keys.get(0), Vocabulary.Marker.PARENT_WINDOW);
        return new Window(
                extendsOther ? lowering.bareName(Lowering.onlyArgument(keys.get(0))) : parent,
                lowering.expressions(extendsOther ? keys.subList(1, keys.size()) : keys),
                Lists.map(
                        definition.child("orderBy").children("orderByElements"),
                        element -> QueryLowering.sortItem(element, lowering.expression(element.child("expression")))),
                definition.optionalChild("windowElement").map(this::frame).orElse(null));
    }

    private Window.Frame frame(Parts node) {
        Optional<Parts> range = node.optionalChild("range");
        return new Window.Frame(
                node.constant("type", Window.Unit.class),
                bound(range.isPresent() ? range.get().child("start") : node.child("offset")),
                range.map(bounds -> bound(bounds.child("end"))).orElse(null),
                node.text("exclusion").isEmpty()
                        ? Window.Exclusion.NO_OTHERS
                        : node.constant("exclusion", Window.Exclusion.class));
    }

    private Window.Bound bound(Parts node) {
        return new Window.Bound(
                node.constant("type", Window.Side.class), lowering.optionalExpression(node, "expression"));
    }

    private Expression marked(Vocabulary.Marker marker, Parts node) {
        return switch (marker) {
            case ROW -> new Expression.Row(lowering.expressions(Lowering.arguments(node)));
            case ARRAY -> new Expression.Array(lowering.expressions(Lowering.arguments(node)));
            case ARRAY_QUERY -> subquery(Expression.Subquery.Use.ARRAY, node);
            case UNIQUE -> subquery(Expression.Subquery.Use.UNIQUE, node);
            case CASE_TEST -> new Expression.CaseTest(lowering.expression(Lowering.onlyArgument(node)));
            case CASE_OPERAND -> new Expression.CaseOperand();
            default -> throw refuse("a function in place of a name");
        };
    }

    private Expression subquery(Expression.Subquery.Use use, Parts call) {
        return new Expression.Subquery(use, lowering.query(Lowering.unwrap(Lowering.onlyArgument(call))));
    }

    private Expression named(String callee, Parts node, List<Parts> written, @Nullable Expression filter) {
        Optional<Vocabulary.SpecialCall> special = vocabulary.specialCall(callee);
        if (special.isPresent()) {
            return special(special.get(), lowering.expressions(written), filter);
        }
        String name = lowering.functionName(List.of(callee));
        // This flag stands for the keyword ALL, which is the default.
        boolean distinct = node.ignoring("allColumns").flag("distinct");
        boolean star = written.size() == 1 && written.get(0).is(AllColumns.class);
        List<Expression> arguments = star ? List.of() : lowering.expressions(written);
        return star || distinct || filter != null
                ? new Expression.Aggregate(name, arguments, distinct, filter, null)
                : new Expression.Function(name, arguments);
    }

    private static Expression special(
            Vocabulary.SpecialCall call, List<Expression> written, @Nullable Expression filter) {
        String name = call.function();
        SqlTemplate template = call.template();
        List<Expression> arguments =
                ClauseSyntax.takesClauses(name) && written.size() == 1 && written.get(0) instanceof Expression.Row row
                        ? row.fields()
                        : written;
        if (arguments.size() != template.arity() || (filter != null && !ClauseSyntax.isAggregate(name))) {
            throw refuse("this form of " + name);
        }
        if (ClauseSyntax.isAggregate(name)) {
            return new Expression.Aggregate(name, arguments, false, filter, template);
        }
        if (name.equals(PostfixSyntax.INTERVAL_QUALIFIER)
                && arguments.get(0) instanceof Expression.Arithmetic difference
                && difference.operation() == Operation.SUBTRACT) {
            // After a difference in parentheses, a qualifier is not a cast: it chooses how to subtract.
            throw refuse("an interval qualifier after a difference");
        }
        return switch (name) {
            case Vocabulary.SESSION_VALUE ->
                new Expression.SessionValue(template.fragments().get(0));
            case Vocabulary.VARIABLE ->
                new Expression.Variable(template.fragments().get(0));
            case "CAST", "CONVERT" -> new Expression.Cast(arguments.get(0), castType(template));
            case "SUBSTRING", "SUBSTR" -> substring(name, template, arguments);
            default -> new Expression.Form(template, arguments);
        };
    }

    private static String castType(SqlTemplate cast) {
        String tail = cast.fragments().get(cast.arity());
        if (cast.arity() != 1 || !tail.startsWith(" AS ")) {
            throw refuse("this form of CAST");
        }
        return tail.substring(" AS ".length(), tail.length() - 1);
    }

    /** All forms become the one with commas, for which the engine has a kernel. */
    private static Expression substring(String name, SqlTemplate template, List<Expression> arguments) {
        return switch (String.join("?", template.fragments().subList(1, template.arity()))) {
            case ", ", ", ?, ", " FROM ", " FROM ? FOR " -> new Expression.Function(name, arguments);
            case " FOR " -> new Expression.Function(name, List.of(arguments.get(0), FIRST_CHARACTER, arguments.get(1)));
            default -> new Expression.Form(template, arguments);
        };
    }
}
