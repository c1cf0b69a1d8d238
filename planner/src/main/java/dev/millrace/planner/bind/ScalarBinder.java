package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.expression.Call;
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
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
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

    /** The operands of the simple CASE expressions whose conditions are being bound, innermost first. */
    private final Deque<Scalar> caseOperands = new ArrayDeque<>();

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
        context.binder().checkCancelled();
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
            return H2Defects.checkedConstant(function(function), context);
        }
        if (expression instanceof AnalyticExpression analytic) {
            return analytic.getType() == AnalyticType.OVER && windows != null
                    ? windows.bind(analytic, this)
                    : filteredAggregate(analytic);
        }
        if (expression instanceof CaseExpression cases) {
            return H2Defects.checkedConstant(cases(cases), context);
        }
        if (expression instanceof ExpressionList<?>) {
            return calls.row(Lists.map(fields(expression), this::bind));
        }
        return expression instanceof Select select ? scalarSubquery(select) : constant(expression);
    }

    Optional<Field> findLocal(Column column) {
        return scope.findLocal(Scope.Name.of(column, vocabulary()));
    }

    /** The column of this block that the expression names, if H2 declares it without a type. */
    Optional<Symbol> untypedColumn(Expression expression) {
        return unwrap(expression) instanceof Column column && Vocabulary.isPlaceholder(column.getColumnName())
                ? findLocal(column).map(Field::symbol).filter(context.binder().openTypes()::isUntyped)
                : Optional.empty();
    }

    /** A column that an expression may compute with. */
    Symbol usable(Symbol column) {
        return context.binder().openTypes().typed(QueryUseOptimizerChecker.readable(column));
    }

    SubqueryBinder subqueryBinder() {
        return new SubqueryBinder(context, this);
    }

    Vocabulary vocabulary() {
        return context.vocabulary();
    }

    /** Whether the expression is a row that is written out, with or without the keyword. */
    boolean isRow(Expression expression) {
        return unwrap(expression) instanceof ExpressionList<?>
                || vocabulary().isMarked(unwrap(expression), Vocabulary.Marker.ROW);
    }

    /** The fields of such a row; any other expression stands for itself. */
    List<Expression> fields(Expression expression) {
        if (!isRow(expression)) {
            return List.of(expression);
        }
        return unwrap(expression) instanceof ExpressionList<?> list
                ? List.copyOf(list)
                : arguments((Function) unwrap(expression));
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

    /** False in WHERE and ON, among others. */
    boolean allowsAggregates() {
        return grouping != null;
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
            if (Grouping.isAggregate(function)
                    || ClauseSyntax.isAggregate(function)
                    || QueryUseOptimizerChecker.isFunction(function)) {
                throw refuse("the name of a function as that of a column");
            }
        }
        return context.binder().openTypes().typed(scope.resolve(name));
    }

    private Scalar scalarSubquery(Select select) {
        BoundQuery query = bindSubquery(select, 0);
        query.symbols().forEach(this::usable);
        if (TablelessSubqueries.isTableless(select, query, context)) {
            return TablelessSubqueries.value(select, query, calls);
        }
        if (query.fields().size() == 1) {
            Symbol value = query.symbols().get(0);
            return apply(ApplyNode.Kind.SCALAR, query, List.of(value), value.type());
        }
        // Several columns make a row, and without a result H2 gives a row of NULLs.
        PlanBuilder rows = new PlanBuilder(query.plan(), context.symbols());
        Symbol row = rows.column(calls.row(List.copyOf(query.symbols())), "ROW");
        Scalar found = apply(ApplyNode.Kind.SCALAR, query.withPlan(rows.build()), List.of(row), row.type());
        Scalar nulls = calls.row(Lists.map(query.symbols(), column -> Literal.nullOf(column.type())));
        return new Call(Operation.COALESCE, List.of(found, nulls), row.type());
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
        throw refuse("this kind of expression");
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
        List<Expression> arguments = arguments(function);
        if (isRow(function)) {
            return calls.row(Lists.map(arguments, this::bind));
        }
        if (vocabulary().isMarked(function, Vocabulary.Marker.CASE_OPERAND)) {
            return caseOperands.element();
        }
        if (vocabulary().isMarked(function, Vocabulary.Marker.ARRAY)) {
            return calls.other(
                    SqlTemplate.separated("ARRAY[", ", ", "]", arguments.size()), Lists.map(arguments, this::bind));
        }
        if (vocabulary().isMarked(function, Vocabulary.Marker.ARRAY_QUERY)) {
            return subqueryBinder().array(onlyQuery(arguments));
        }
        if (vocabulary().isMarked(function, Vocabulary.Marker.UNIQUE)) {
            return subqueryBinder().unique(onlyQuery(arguments));
        }
        Optional<Vocabulary.SpecialCall> special = vocabulary().specialCall(function.getName());
        if (special.isPresent()) {
            return specialCall(special.get(), arguments);
        }
        String name = context.name(function.getName());
        if (Grouping.isAggregate(name)) {
            return aggregate(new Grouping.Syntax(name, arguments, function.isDistinct(), null, null));
        }
        QueryUseOptimizerChecker.checkFunction(name);
        return calls.function(name, SqlTemplate.function(name, arguments.size()), Lists.map(arguments, this::bind));
    }

    private static Select onlyQuery(List<Expression> arguments) {
        if (unwrap(arguments.get(0)) instanceof Select select) {
            return select;
        }
        throw refuse("this kind of query");
    }

    private Scalar specialCall(Vocabulary.SpecialCall call, List<Expression> written) {
        String name = call.function();
        if (ClauseSyntax.isAggregate(name)) {
            return aggregate(new Grouping.Syntax(name, fields(written.get(0)), false, null, call.template()));
        }
        List<Scalar> arguments = Lists.map(name.startsWith("JSON_") ? fields(written.get(0)) : written, this::bind);
        if (arguments.size() != call.template().arity()) {
            throw refuse("this form of " + name);
        }
        if (name.equals(PostfixSyntax.INTERVAL_QUALIFIER) && unwrap(written.get(0)) instanceof Subtraction) {
            // After a difference in parentheses, a qualifier is not a cast: it chooses how to subtract.
            throw refuse("an interval qualifier after a difference");
        }
        return calls.function(name, call.template(), arguments);
    }

    /** JSqlParser reads {@code f((a, b))} as a parenthesized argument list, and H2 as one row value. */
    static List<Expression> arguments(Function function) {
        refuseUnread(
                function.getNullHandling(),
                function.getExtraKeyword(),
                function.getKeywordArguments(),
                function.getChainedParameters());
        ExpressionList<?> list = function.getParameters();
        if (list == null) {
            return List.of();
        }
        return list instanceof ParenthesedExpressionList<?> ? List.of(list) : List.copyOf(list);
    }

    private Scalar filteredAggregate(AnalyticExpression analytic) {
        Optional<Grouping.Syntax> syntax = aggregateSyntax(analytic);
        if (syntax.isEmpty() || analytic.getType() != AnalyticType.FILTER_ONLY) {
            throw refuse("a window function or FILTER in this position");
        }
        return aggregate(syntax.get());
    }

    /** Nothing if the function is not an aggregate. */
    Optional<Grouping.Syntax> aggregateSyntax(AnalyticExpression analytic) {
        Expression filter = analytic.getFilterExpression();
        Optional<Vocabulary.SpecialCall> special = vocabulary().specialCall(analytic.getName());
        if (special.isPresent()) {
            return special.map(call -> new Grouping.Syntax(
                    call.function(), fields(analytic.getExpression()), false, filter, call.template()));
        }
        String name = context.name(analytic.getName());
        return Grouping.isAggregate(name)
                ? Optional.of(new Grouping.Syntax(name, arguments(analytic), analytic.isDistinct(), filter, null))
                : Optional.empty();
    }

    /** COUNT(*) is bound as COUNT(TRUE). */
    List<Scalar> bindArguments(Grouping.Syntax syntax) {
        return Lists.map(
                syntax.arguments(), argument -> argument instanceof AllColumns ? Literal.TRUE : bind(argument));
    }

    static List<Expression> arguments(AnalyticExpression analytic) {
        refuseUnread(analytic.getKeywordArguments(), analytic.getHavingClause(), analytic.getLimit());
        return Stream.of(analytic.getExpression(), analytic.getOffset(), analytic.getDefaultValue())
                .filter(Objects::nonNull)
                .toList();
    }

    /** JSqlParser takes words that it does not expect in a call for a clause of some other database. */
    private static void refuseUnread(@Nullable Object... clauses) {
        for (Object clause : clauses) {
            if (clause != null && !List.of().equals(clause)) {
                throw refuse("syntax that only H2's parser reads");
            }
        }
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
                            : simpleWhen(operand, when.getWhenExpression()));
            arguments.add(bind(when.getThenExpression()));
        }
        arguments.add(
                expression.getElseExpression() == null
                        ? Literal.nullOf(SqlType.NULL)
                        : bind(expression.getElseExpression()));
        return calls.searchedCase(arguments);
    }

    private Scalar simpleWhen(Scalar operand, Expression test) {
        if (!vocabulary().isMarked(test, Vocabulary.Marker.WHEN)) {
            return calls.compare(Operation.EQUAL, operand, bindOperand(test));
        }
        if (operand instanceof Literal) {
            // H2 does not fold such a test, so the branch that it selects does not decide the type.
            throw refuse("a WHEN with a list or a predicate, after a constant");
        }
        caseOperands.push(operand);
        Scalar condition = bindCondition(arguments((Function) test).get(0));
        caseOperands.pop();
        return condition;
    }
}
