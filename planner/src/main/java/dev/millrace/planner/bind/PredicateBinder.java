package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;
import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.AnyType;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.GreaterThan;
import net.sf.jsqlparser.expression.operators.relational.GreaterThanEquals;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.MinorThan;
import net.sf.jsqlparser.expression.operators.relational.MinorThanEquals;
import net.sf.jsqlparser.expression.operators.relational.NotEqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.Select;

/** Binds logical operators, comparisons and the other predicates. */
final class PredicateBinder {
    private static final Map<Class<?>, Operation> COMPARISONS = Map.of(
            EqualsTo.class, Operation.EQUAL,
            NotEqualsTo.class, Operation.NOT_EQUAL,
            MinorThan.class, Operation.LESS,
            MinorThanEquals.class, Operation.LESS_OR_EQUAL,
            GreaterThan.class, Operation.GREATER,
            GreaterThanEquals.class, Operation.GREATER_OR_EQUAL);
    private static final Set<Class<?>> OTHERS = Set.of(
            AndExpression.class,
            OrExpression.class,
            NotExpression.class,
            Between.class,
            InExpression.class,
            LikeExpression.class,
            IsNullExpression.class,
            IsBooleanExpression.class,
            IsDistinctExpression.class,
            ExistsExpression.class);

    private final ScalarBinder binder;
    private final CallFactory calls;

    PredicateBinder(ScalarBinder binder, CallFactory calls) {
        this.binder = binder;
        this.calls = calls;
    }

    static boolean isPredicate(Expression expression) {
        return COMPARISONS.containsKey(expression.getClass()) || OTHERS.contains(expression.getClass());
    }

    Scalar bind(Expression expression) {
        if (expression instanceof AndExpression || expression instanceof OrExpression) {
            return connective((BinaryExpression) expression);
        }
        if (expression instanceof NotExpression not) {
            return calls.not(binder.bindCondition(not.getExpression()));
        }
        if (expression instanceof Between between) {
            return negatedIf(between.isNot(), between(between));
        }
        if (expression instanceof InExpression in) {
            return negatedIf(in.isNot(), in(in));
        }
        if (expression instanceof LikeExpression like) {
            return negatedIf(like.isNot(), like(like));
        }
        if (expression instanceof IsNullExpression test) {
            return calls.isNull(binder.bindOperand(test.getLeftExpression()), test.isNot() || test.isUseNotNull());
        }
        if (expression instanceof IsBooleanExpression test) {
            Scalar value = calls.convert(binder.bindOperand(test.getLeftExpression()), SqlType.BOOLEAN);
            return negatedIf(test.isNot(), calls.compare(Operation.NOT_DISTINCT, value, Literal.of(test.isTrue())));
        }
        if (expression instanceof IsDistinctExpression test) {
            return negatedIf(!test.isNot(), comparison(Operation.NOT_DISTINCT, test));
        }
        if (expression instanceof ExistsExpression exists) {
            return negatedIf(exists.isNot(), exists(exists));
        }
        return comparison(requireNonNull(COMPARISONS.get(expression.getClass())), (BinaryExpression) expression);
    }

    /** Walks the left spine in a loop, as generated SQL can have thousands of terms. */
    private Scalar connective(BinaryExpression root) {
        Deque<Expression> terms = new ArrayDeque<>();
        Expression rest = root;
        while (rest.getClass() == root.getClass()) {
            terms.push(((BinaryExpression) rest).getRightExpression());
            rest = ((BinaryExpression) rest).getLeftExpression();
        }
        terms.push(rest);
        new RowPredicates(binder, calls).checkNoRowIsTestedTwice(terms);
        List<Scalar> bound = Lists.map(terms, binder::bindCondition);
        return root instanceof AndExpression ? calls.and(bound) : calls.or(bound);
    }

    private Scalar comparison(Operation operation, BinaryExpression comparison) {
        Expression left = comparison.getLeftExpression();
        Expression right = comparison.getRightExpression();
        Vocabulary vocabulary = binder.vocabulary();
        Optional<SqlTemplate> typeTest = vocabulary.templateOf(right, Vocabulary.TYPE_TEST);
        if (typeTest.isPresent()) {
            return calls.other(typeTest.get(), List.of(binder.bindOperand(left)));
        }
        boolean allElements = vocabulary.isMarked(right, Vocabulary.Marker.ALL);
        if (allElements || vocabulary.isMarked(right, Vocabulary.Marker.ANY)) {
            return calls.compareWithElements(
                    operation,
                    allElements,
                    binder.bindOperand(left),
                    binder.bind(ScalarBinder.arguments((Function) right).get(0)));
        }
        if (right instanceof AnyComparisonExpression quantified) {
            return quantified(operation, left, quantified);
        }
        if (binder.isRow(left) || binder.isRow(right)) {
            return new RowPredicates(binder, calls).compare(operation, left, right);
        }
        Optional<Symbol> untypedLeft = binder.untypedColumn(left);
        Optional<Symbol> untypedRight = binder.untypedColumn(right);
        Scalar first = untypedLeft.isPresent() ? untypedLeft.get() : binder.bindOperand(left);
        Scalar second = untypedRight.isPresent() ? untypedRight.get() : binder.bindOperand(right);
        // H2 compares the values themselves, so the missing type does no harm while none has to be converted.
        if ((untypedLeft.isPresent() || untypedRight.isPresent())
                && !first.type().comparesDirectlyWith(second.type())) {
            throw refuse("an array parameter without a CAST whose elements need a conversion");
        }
        return calls.compare(operation, first, second);
    }

    private Scalar quantified(Operation operation, Expression left, AnyComparisonExpression quantified) {
        if (operation == Operation.NOT_DISTINCT) {
            throw refuse("IS DISTINCT FROM with ANY or ALL");
        }
        boolean all = quantified.getAnyType() == AnyType.ALL;
        if (all && operation == Operation.EQUAL && !binder.allowsAggregates()) {
            H2Defects.checkEqualsAll(left);
        }
        List<Expression> operands = operation == Operation.EQUAL && !all ? binder.fields(left) : List.of(left);
        return negatedIf(
                all,
                binder.subqueryBinder()
                        .any(
                                all ? operation.negated() : operation,
                                Lists.map(operands, binder::bindOperand),
                                quantified.getSelect()));
    }

    private Scalar exists(ExistsExpression exists) {
        if (!(exists.getRightExpression() instanceof Select select)) {
            throw refuse("predicates chained without parentheses");
        }
        return binder.apply(ApplyNode.Kind.EXISTS, binder.bindSubquery(select, 0), List.of(), SqlType.BOOLEAN);
    }

    private Scalar in(InExpression in) {
        Expression left = in.getLeftExpression();
        if (in.getRightExpression() instanceof Select select) {
            return binder.subqueryBinder()
                    .any(Operation.EQUAL, Lists.map(binder.fields(left), binder::bindOperand), select);
        }
        if (!(in.getRightExpression() instanceof ParenthesedExpressionList<?> list)) {
            throw refuse("predicates chained without parentheses");
        }
        if (list.size() == 1 && ScalarBinder.unwrap(list) instanceof Select) {
            throw refuse("IN with a subquery in double parentheses");
        }
        List<Expression> items = LongLists.items(list, binder.vocabulary());
        if (binder.isRow(left)) {
            return new RowPredicates(binder, calls).in(Lists.concat(List.of(left), items));
        }
        Scalar operand = binder.bindOperand(left);
        return calls.in(operand, Lists.map(items, binder::bind));
    }

    /** Is a constant just where H2 makes it one, since a CASE takes its type from the branches that remain. */
    private Scalar between(Between between) {
        Scalar value = binder.bindOperand(between.getLeftExpression());
        Scalar low = binder.bindOperand(between.getBetweenExpressionStart());
        Scalar high = binder.bindOperand(between.getBetweenExpressionEnd());
        boolean symmetric = between.isUsingSymmetric();
        if (isNull(value) || (symmetric ? isNull(low) || isNull(high) : isNull(low) && isNull(high))) {
            return Literal.UNKNOWN;
        }
        if (areEqualConstants(low, high)) {
            return calls.compare(Operation.EQUAL, value, low);
        }
        Scalar inside = within(value, low, high);
        Scalar test = symmetric ? calls.or(List.of(inside, within(value, high, low))) : inside;
        return test instanceof Literal && !Stream.of(value, low, high).allMatch(Literal.class::isInstance)
                ? new Call(Operation.CONVERT, List.of(test), SqlType.BOOLEAN)
                : test;
    }

    /** H2 then tests only the first, although the operand may tell them apart, as by the padding of a CHAR. */
    private boolean areEqualConstants(Scalar low, Scalar high) {
        return low instanceof Literal
                && high instanceof Literal
                && calls.compare(Operation.EQUAL, low, high).equals(Literal.TRUE);
    }

    private static boolean isNull(Scalar operand) {
        return operand instanceof Literal literal && literal.value() == null;
    }

    private Scalar within(Scalar value, Scalar low, Scalar high) {
        return Predicates.and(List.of(
                calls.compare(Operation.GREATER_OR_EQUAL, value, low),
                calls.compare(Operation.LESS_OR_EQUAL, value, high)));
    }

    private Scalar like(LikeExpression like) {
        List<Scalar> arguments = new ArrayList<>();
        arguments.add(binder.bindOperand(like.getLeftExpression()));
        arguments.add(binder.bindOperand(like.getRightExpression()));
        if (like.getEscape() != null) {
            arguments.add(binder.bindOperand(like.getEscape()));
        }
        if (like.getLikeKeyWord() == LikeExpression.KeyWord.LIKE) {
            return calls.like(arguments);
        }
        String operator = " " + like.getLikeKeyWord() + " ";
        return calls.otherPatternTest(
                arguments.size() == 2 ? SqlTemplate.of("", operator, "") : SqlTemplate.of("", operator, " ESCAPE ", ""),
                arguments);
    }

    private Scalar negatedIf(boolean negated, Scalar predicate) {
        return negated ? calls.not(predicate) : predicate;
    }
}
