package dev.millrace.planner.quirks;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * H2 reads its clock in calls that it counts as deterministic: a time takes today's date or today's offset, and so does
 * a text that is parsed without them. Such a call is made to depend on a {@link Operation#SESSION_VALUE}, so that it
 * is neither folded into a plan nor kept in a result or a view. The test errs towards the clock, which costs only reuse.
 */
public final class ImplicitClock {
    private static final SqlTemplate TODAY = SqlTemplate.of("CURRENT_DATE");
    /** No session value holds just the offset, or the date in another zone. */
    private static final SqlTemplate NOW = SqlTemplate.of("CURRENT_TIMESTAMP");

    private static final Pattern TYPE_NAME =
            Pattern.compile("\\b(DATE|TIMESTAMP|TIME)\\b(?:\\(\\d+\\))?( WITH TIME ZONE)?");
    private static final Pattern LOCAL_TIME = Pattern.compile("[\\d:. ]*");
    private static final Pattern TIME_TEXT = Pattern.compile("(?s)\\s*\\d.*");
    /** A pattern of PARSEDATETIME, without its quoted parts, that has a year, a month and a day. */
    private static final Pattern WHOLE_DATE = Pattern.compile("(?s)(?=.*[yu])(?=.*D|(?=.*[ML]).*d).*");
    /** The FORMAT of a cast takes the century and the month from the clock. */
    private static final Pattern WHOLE_FORMAT = Pattern.compile("(?is).* FORMAT (?=.*YYYY)(?=.*(MM|DDD)).*");

    /** So does a format of TO_DATE, unless it has these. */
    private static final Pattern YEAR_AND_MONTH = Pattern.compile("(?is)(?=.*YYYY)(?=.*(MM|MON|DDD)).*");

    private enum Temporal {
        TIME,
        ZONED_TIME,
        DATED
    }

    private ImplicitClock() {}

    /** The arguments of a call, of which one depends on the clock if the call may read it. */
    public static List<Scalar> withDependency(
            Operation operation, SqlTemplate template, List<Scalar> arguments, SqlType result, Host host) {
        Optional<SqlTemplate> clock = clockOf(operation, template, arguments, result);
        if (clock.isEmpty()) {
            return arguments;
        }
        // H2 gives some calls another meaning on constants, so those are chosen last.
        int chosen = IntStream.range(0, arguments.size())
                .boxed()
                .min(Comparator.comparing(index -> Scalars.isConstant(arguments.get(index))))
                .orElseThrow();
        Scalar value = new Call(Operation.SESSION_VALUE, List.of(), host.sessionValueType(clock.get()), clock.get());
        // Unlike IS_NULL, this is a test whose outcome no rewriter knows.
        Scalar always = new Call(Operation.OTHER, List.of(value), SqlType.BOOLEAN, SqlTemplate.of("", " IS NOT NULL"));
        List<Scalar> dependent = new ArrayList<>(arguments);
        dependent.set(chosen, Scalars.onlyIf(always, arguments.get(chosen)));
        return dependent;
    }

    private static Optional<SqlTemplate> clockOf(
            Operation operation, SqlTemplate template, List<Scalar> arguments, SqlType result) {
        Set<Temporal> given = EnumSet.noneOf(Temporal.class);
        arguments.forEach(argument -> addTemporals(argument.type(), given));
        Set<Temporal> all = EnumSet.copyOf(given);
        addTemporals(result, all);
        if (all.isEmpty()) {
            return Optional.empty();
        }
        boolean takesTime = given.contains(Temporal.TIME) || given.contains(Temporal.ZONED_TIME);
        boolean zoned = all.contains(Temporal.ZONED_TIME);
        boolean parsesTime = (zoned || all.contains(Temporal.TIME))
                && arguments.stream().anyMatch(text -> mayNeedOffset(text, zoned));
        // DATE + TIME has a date of its own.
        boolean takesDate = takesTime && all.contains(Temporal.DATED) && operation != Operation.ADD;
        if (parsesTime
                || (given.contains(Temporal.ZONED_TIME) && all.size() > 1)
                || (given.contains(Temporal.TIME) && zoned)
                || (takesTime && template.fragments().get(0).equals("TO_CHAR("))
                || (all.contains(Temporal.DATED) && parsesPartOfDate(template, arguments))) {
            return Optional.of(NOW);
        }
        return takesDate ? Optional.of(TODAY) : Optional.empty();
    }

    /** The type itself, or the elements and fields in it. */
    private static void addTemporals(SqlType type, Set<Temporal> into) {
        if (!type.kind().isNumber() && !type.kind().isString()) {
            TYPE_NAME
                    .matcher(type.isComposite() ? String.valueOf(type.hostType()) : type.name())
                    .results()
                    .forEach(name -> {
                        Temporal time = name.group(2) == null ? Temporal.TIME : Temporal.ZONED_TIME;
                        into.add(name.group(1).equals("TIME") ? time : Temporal.DATED);
                    });
        }
    }

    /** Whether the argument may be a time as text that has an offset where the type has none, or the reverse. */
    private static boolean mayNeedOffset(Scalar argument, boolean zoned) {
        SqlType type = argument.type();
        if (type.isComposite()) {
            return String.valueOf(type.hostType()).contains("CHAR");
        }
        return type.name().contains("CHAR")
                && knownText(argument)
                        .map(text -> TIME_TEXT.matcher(text).matches()
                                && (zoned || !LOCAL_TIME.matcher(text).matches()))
                        .orElse(true);
    }

    private static boolean parsesPartOfDate(SqlTemplate template, List<Scalar> arguments) {
        if (template.fragments().get(0).equals("PARSEDATETIME(")) {
            return knownText(arguments.get(1))
                    .filter(pattern -> WHOLE_DATE
                            .matcher(pattern.replaceAll("'[^']*'|\\[.*]", ""))
                            .matches())
                    .isEmpty();
        }
        if (Set.of("TO_DATE(", "TO_TIMESTAMP(").contains(template.fragments().get(0))) {
            return knownText(arguments.get(1))
                    .filter(format -> YEAR_AND_MONTH
                            .matcher(format.replaceAll("\"[^\"]*\"", ""))
                            .matches())
                    .isEmpty();
        }
        String tail = template.fragments().get(template.arity());
        return tail.startsWith(" AS ")
                && tail.contains(" FORMAT ")
                && !WHOLE_FORMAT.matcher(tail).matches();
    }

    private static Optional<String> knownText(Scalar argument) {
        Scalar value = argument instanceof BoundParameter parameter ? parameter.bound() : argument;
        return value instanceof Literal literal ? Optional.of(Objects.toString(literal.value(), "")) : Optional.empty();
    }
}
