package dev.millrace.planner.bind;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateClauses;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate with clauses or several arguments, in a form that the engine computes itself. The other forms are a {@link
 * HostAggregate}.
 *
 * @param value the argument, in the type in which the aggregate works on it
 * @param second the x of a regression
 */
record AggregateForm(
        AggregateFunction function,
        Scalar value,
        @Nullable Scalar second,
        boolean distinct,
        List<Key> order,
        String separator,
        BigDecimal fraction) {
    private static final String STRING = "'(?:[^']++|'')*+'";
    private static final String KEY = "\\?(?: ASC|( DESC))?(?: NULLS (FIRST|LAST))?";
    private static final Pattern SORT_KEY = Pattern.compile(KEY, Pattern.CASE_INSENSITIVE);
    /** A template with a question mark for each argument. H2 has accepted it, so the clauses suit the function. */
    private static final Pattern CALL = Pattern.compile(
            "\\w+ ?\\((?:(?<distinct>DISTINCT )|ALL )?(?:\\?(?:, \\?)?)?(?:, (?<separator>" + STRING + "))?"
                    + "(?:(?:\\) WITHIN GROUP ?\\(| )ORDER BY (?<keys>(?:" + KEY + "(?:, )?)++))?"
                    + "(?: SEPARATOR (?<lastSeparator>" + STRING + "))?\\)",
            Pattern.CASE_INSENSITIVE);

    private static final BigDecimal HALF = new BigDecimal("0.5");

    /** A sort key whose value is not a column yet. */
    record Key(Scalar value, boolean descending, boolean nullsFirst) {
        /** As H2 sorts distinct values. */
        static Key ascending(Scalar value) {
            return new Key(value, false, true);
        }
    }

    /** Nothing if only H2's code can compute the call. */
    static Optional<AggregateForm> of(Expression.Aggregate syntax, HostAggregate general, BlockContext context) {
        Matcher call = CALL.matcher(general.spelling().render(index -> "?"));
        List<Scalar> fields = general.fields();
        if (!call.matches() || fields.stream().anyMatch(field -> field.type().kind() == TypeKind.NULL)) {
            return Optional.empty();
        }
        List<Key> order = order(call.group("keys"), fields, context);
        List<Scalar> arguments = fields.subList(0, fields.size() - order.size());
        boolean distinct = call.group("distinct") != null;
        Scalar first = fields.get(0);
        return switch (syntax.name()) {
            case "MEDIAN" -> Optional.of(ranked(AggregateFunction.MEDIAN, Key.ascending(first), distinct, HALF));
            case "PERCENTILE_CONT", "PERCENTILE_DISC" ->
                fraction(first)
                        .map(fraction ->
                                ranked(AggregateFunction.valueOf(syntax.name()), order.get(0), false, fraction));
            case "MODE", "STATS_MODE" ->
                Optional.of(ranked(
                        AggregateFunction.MODE,
                        order.isEmpty() ? Key.ascending(first) : order.get(0),
                        false,
                        BigDecimal.ZERO));
            case "LISTAGG", "STRING_AGG", "GROUP_CONCAT" ->
                arguments.size() == 1
                        ? concatenation(
                                context.calls().convert(first, SqlType.VARCHAR),
                                first,
                                distinct,
                                order,
                                separator(call))
                        : Optional.empty();
            case "ARRAY_AGG" ->
                distinct
                        ? Optional.empty()
                        : Optional.of(new AggregateForm(
                                AggregateFunction.ARRAY_AGG, first, null, false, order, "", BigDecimal.ZERO));
            case "BIT_AND", "BIT_AND_AGG", "BIT_OR", "BIT_OR_AGG", "BIT_XOR_AGG" ->
                distinct || !first.type().kind().isInteger()
                        ? Optional.empty()
                        : Optional.of(unordered(
                                AggregateFunction.valueOf(syntax.name().replace("_AGG", "") + "_AGG"), first, null));
            default -> distinct ? Optional.empty() : regression(syntax.name(), arguments, context.calls());
        };
    }

    /** @param column makes a value a column of the rows that are grouped */
    AggregateClauses clauses(@Nullable Symbol secondColumn, Function<Scalar, Symbol> column) {
        List<SortKey> keys =
                Lists.map(order, key -> new SortKey(column.apply(key.value()), key.descending(), key.nullsFirst()));
        return new AggregateClauses(secondColumn, SortKey.withoutRepeats(keys), separator, fraction);
    }

    /** The sort keys are the last of the fields. */
    private static List<Key> order(@Nullable String keys, List<Scalar> fields, BlockContext context) {
        List<MatchResult> written =
                keys == null ? List.of() : SORT_KEY.matcher(keys).results().toList();
        List<Key> order = new ArrayList<>();
        for (MatchResult key : written) {
            boolean descending = key.group(1) != null;
            boolean nullsFirst = key.group(2) == null
                    ? context.dialect().nullsFirst(descending)
                    : key.group(2).equalsIgnoreCase("FIRST");
            order.add(new Key(fields.get(fields.size() - written.size() + order.size()), descending, nullsFirst));
        }
        return order;
    }

    private static AggregateForm ranked(AggregateFunction function, Key key, boolean distinct, BigDecimal fraction) {
        return new AggregateForm(function, key.value(), null, distinct, List.of(key), "", fraction);
    }

    /** Nothing for a fraction that varies, or that H2 rejects. */
    private static Optional<BigDecimal> fraction(Scalar given) {
        Object value =
                given instanceof Literal literal && given.type().kind() != TypeKind.REAL ? literal.value() : null;
        BigDecimal fraction = null;
        if (value instanceof Double number && Double.isFinite(number)) {
            fraction = BigDecimal.valueOf(number);
        } else if (value instanceof Long || value instanceof BigDecimal) {
            fraction = ValueOrder.decimal(value);
        }
        return Optional.ofNullable(fraction)
                .filter(number -> number.signum() >= 0 && number.compareTo(BigDecimal.ONE) <= 0);
    }

    private static String separator(Matcher call) {
        String literal = call.group("separator") != null ? call.group("separator") : call.group("lastSeparator");
        return literal == null
                ? ","
                : literal.substring(1, literal.length() - 1).replace("''", "'");
    }

    /** Distinct texts come sorted. Which row stands for a text would show if they were sorted by anything else. */
    private static Optional<AggregateForm> concatenation(
            Scalar text, Scalar written, boolean distinct, List<Key> order, String separator) {
        List<Key> keys = Lists.map(
                order,
                key -> key.value().equals(written) && written.type().kind() == TypeKind.VARCHAR
                        ? new Key(text, key.descending(), key.nullsFirst())
                        : key);
        if (distinct && !keys.stream().allMatch(key -> key.value().equals(text))) {
            return Optional.empty();
        }
        keys = distinct && keys.isEmpty() ? List.of(Key.ascending(text)) : keys;
        return Optional.of(
                new AggregateForm(AggregateFunction.LISTAGG, text, null, distinct, keys, separator, BigDecimal.ZERO));
    }

    private static Optional<AggregateForm> regression(String name, List<Scalar> arguments, CallFactory calls) {
        if (arguments.size() != 2
                || !arguments.stream()
                        .allMatch(argument -> argument.type().kind().isNumber())) {
            return Optional.empty();
        }
        Scalar y = arguments.get(0);
        Scalar x = arguments.get(1);
        return switch (name) {
            case "REGR_COUNT" -> Optional.of(ofPairs(AggregateFunction.COUNT, y, x));
            case "REGR_AVGY" -> Optional.of(ofPairs(AggregateFunction.AVG, y, x));
            case "REGR_AVGX" -> Optional.of(ofPairs(AggregateFunction.AVG, x, y));
            default ->
                Arrays.stream(AggregateFunction.values())
                        .filter(function ->
                                function.isRegression() && function.name().equals(name))
                        .findFirst()
                        .map(function -> unordered(
                                function, calls.convert(y, SqlType.DOUBLE), calls.convert(x, SqlType.DOUBLE)));
        };
    }

    /** A plain aggregate over the rows in which the partner is not NULL either. */
    private static AggregateForm ofPairs(AggregateFunction function, Scalar value, Scalar partner) {
        return unordered(function, Scalars.onlyIf(Predicates.isNotNull(partner), value), null);
    }

    private static AggregateForm unordered(AggregateFunction function, Scalar value, @Nullable Scalar second) {
        return new AggregateForm(function, value, second, false, List.of(), "", BigDecimal.ZERO);
    }
}
