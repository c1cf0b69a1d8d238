package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/**
 * Binds expressions. A subquery becomes a symbol and an {@link ApplyNode}, which the caller takes and places below
 * the operator that evaluates the expression.
 */
final class ScalarBinder {
    private final BlockContext context;
    private final Scope scope;
    private final @Nullable Grouping grouping;
    private final @Nullable Windowing windows;
    private final CallFactory calls;
    private final List<ApplyNode> subqueries = new ArrayList<>();

    /** For a clause in which aggregates are not allowed. */
    ScalarBinder(BlockContext context, Scope scope) {
        this(context, scope, null, null);
    }

    ScalarBinder(BlockContext context, Scope scope, @Nullable Grouping grouping, @Nullable Windowing windows) {
        this.windows = windows;
        this.context = context;
        this.scope = scope;
        this.grouping = grouping;
        this.calls = context.calls();
    }

    /** The expression without the parentheses around it. */
    static Expression unwrap(Expression expression) {
        return expression instanceof ParenthesedExpressionList<?> list && list.size() == 1
                ? unwrap(list.get(0))
                : expression;
    }

    Scalar bindCondition(Expression expression) {
        return calls.convert(bind(expression), SqlType.BOOLEAN);
    }

    Scalar bind(Expression written) {
        Expression expression = unwrap(written);
        if (PredicateBinder.isPredicate(expression)) {
            return new PredicateBinder(this, calls).bind(expression);
        }
        if (OperatorChain.isOperator(expression)) {
            return new OperatorChain(this, calls, expression).bind();
        }
        if (expression instanceof Column column) {
            return column(Scope.Name.of(column, context.vocabulary()));
        }
        if (expression instanceof Function function) {
            return function(function);
        }
        if (expression instanceof AnalyticExpression analytic) {
            return analytic.getType() == AnalyticType.OVER && windows != null
                    ? windows.bind(analytic, this)
                    : filteredAggregate(analytic);
        }
        if (expression instanceof CaseExpression cases) {
            return cases(cases);
        }
        if (expression instanceof CastExpression cast) {
            String type = context.name(cast.getColDataType().getDataType());
            return calls.cast(SqlTemplate.of("CAST(", " AS " + type + ")"), bindOperand(cast.getLeftExpression()));
        }
        if (expression instanceof Select select) {
            BoundQuery query = bindSubquery(select, 1);
            Symbol value = query.symbols().get(0);
            return apply(ApplyNode.Kind.SCALAR, query, List.of(value), value.type());
        }
        return constant(expression);
    }

    /** Binds an operand of a predicate or operator, where the two parsers disagree about bare predicates. */
    Scalar bindOperand(Expression expression) {
        if (PredicateBinder.isPredicate(expression)) {
            throw refuse("predicates chained without parentheses");
        }
        return bind(expression);
    }

    /** @param columns how many it must have, or 0 for any number */
    BoundQuery bindSubquery(Select select, int columns) {
        BoundQuery query = new QueryBinder(context.forSubquery(scope)).bind(select);
        if (columns > 0 && query.fields().size() != columns) {
            throw refuse("a subquery that yields a row value");
        }
        return query;
    }

    Symbol apply(ApplyNode.Kind kind, BoundQuery subquery, List<Scalar> tests, SqlType type) {
        Symbol result = context.symbols().create(kind == ApplyNode.Kind.SCALAR ? "SUBQUERY" : kind.name(), type);
        subqueries.add(new ApplyNode(kind, ValuesNode.SINGLE_ROW, subquery.plan(), tests, result));
        return result;
    }

    boolean hasSubqueries() {
        return !subqueries.isEmpty();
    }

    /** The subqueries bound so far, inner ones first, each still without its input. */
    List<ApplyNode> takeSubqueries() {
        List<ApplyNode> taken = List.copyOf(subqueries);
        subqueries.clear();
        return taken;
    }

    private Scalar column(Scope.Name name) {
        if (context.dialect().namesCallsByFunction() && scope.passesUnnamedColumn(name)) {
            String function = name.column().toUpperCase(Locale.ENGLISH);
            if (Grouping.isAggregate(function) || QueryUseOptimizerChecker.isFunction(function)) {
                throw refuse("the name of a function as that of a column");
            }
        }
        return scope.resolve(name);
    }

    private Scalar constant(Expression expression) {
        if (expression instanceof NullValue) {
            return Literal.nullOf(SqlType.NULL);
        }
        if (expression instanceof BooleanValue truth) {
            return Literal.of(truth.getValue());
        }
        if (expression instanceof LongValue integer) {
            return new Literal(
                    integer.getValue(), integer.getValue() > Integer.MAX_VALUE ? SqlType.BIGINT : SqlType.INTEGER);
        }
        if (expression instanceof JdbcParameter parameter) {
            return context.binder().parameter(parameter.getIndex());
        }
        if (expression instanceof StringValue placeholder) {
            Literal literal = calls.literal(context.vocabulary().literal(placeholder.getValue()));
            if (context.reparsedByH2() && literal.type().kind() == TypeKind.DECFLOAT) {
                throw refuse("a literal with an exponent in a derived table, where H2 changes its precision");
            }
            return literal;
        }
        throw refuse(expression instanceof ExpressionList<?> ? "a row value" : "this kind of expression");
    }

    private Scalar function(Function function) {
        if (function.getMultipartName().size() > 1
                || function.getAttribute() != null
                || function.getNamedParameters() != null) {
            throw refuse("a user-defined function");
        }
        if (function.getOrderByElements() != null
                || function.getLimit() != null
                || function.getHavingClause() != null) {
            throw refuse("an ordered aggregate");
        }
        List<Expression> arguments = arguments(function.getParameters());
        Optional<Vocabulary.SpecialCall> special = context.vocabulary().specialCall(function.getName());
        if (special.isPresent()) {
            return calls.function(special.get().function(), special.get().template(), Lists.map(arguments, this::bind));
        }
        String name = context.name(function.getName());
        if (Grouping.isAggregate(name)) {
            return aggregate(new Grouping.Syntax(name, arguments, function.isDistinct(), null));
        }
        QueryUseOptimizerChecker.checkFunction(name);
        return calls.function(name, SqlTemplate.function(name, arguments.size()), Lists.map(arguments, this::bind));
    }

    /** JSqlParser reads {@code f((a, b))} as a parenthesized argument list, and H2 as one row value. */
    private static List<Expression> arguments(@Nullable ExpressionList<?> list) {
        if (list == null) {
            return List.of();
        }
        return list instanceof ParenthesedExpressionList<?> ? List.of(list) : List.copyOf(list);
    }

    private Scalar filteredAggregate(AnalyticExpression analytic) {
        String name = context.name(analytic.getName());
        if (!Grouping.isAggregate(name)
                || analytic.getType() != AnalyticType.FILTER_ONLY
                || analytic.getFuncOrderBy() != null) {
            throw refuse("this form of " + name);
        }
        return aggregate(
                new Grouping.Syntax(name, arguments(analytic), analytic.isDistinct(), analytic.getFilterExpression()));
    }

    static List<Expression> arguments(AnalyticExpression analytic) {
        return Stream.of(analytic.getExpression(), analytic.getOffset(), analytic.getDefaultValue())
                .filter(Objects::nonNull)
                .toList();
    }

    private Scalar aggregate(Grouping.Syntax syntax) {
        if (grouping == null) {
            throw refuse("an aggregate in this clause");
        }
        return grouping.aggregate(syntax);
    }

    private Scalar cases(CaseExpression expression) {
        Scalar operand = expression.getSwitchExpression() == null ? null : bind(expression.getSwitchExpression());
        List<Scalar> arguments = new ArrayList<>();
        for (WhenClause when : expression.getWhenClauses()) {
            arguments.add(
                    operand == null
                            ? bindCondition(when.getWhenExpression())
                            : calls.compare(Operation.EQUAL, operand, bindOperand(when.getWhenExpression())));
            arguments.add(bind(when.getThenExpression()));
        }
        arguments.add(
                expression.getElseExpression() == null
                        ? Literal.nullOf(SqlType.NULL)
                        : bind(expression.getElseExpression()));
        return calls.searchedCase(arguments);
    }
}
